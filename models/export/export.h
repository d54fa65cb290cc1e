// A model in the forms that other programs and people use.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "models/model.h"

namespace kalaha {

/// An ONNX model from positions, as the notation writes them, to policies and final margins.
/// Throws InputError for rules with relays. This and the page hold only gated networks.
std::string to_onnx(const Model& model);

/// A web page on which people play against the models, each under its own rules. It opens with the
/// first. Games start with `stones` a pit, or with any count that their model knows. `levels` is as
/// web/game/levels.js takes them.
std::string to_game_page(std::span<const Model> models, const std::string& name, int stones,
                         const nlohmann::json& levels);

/// As web/game/rules.js takes them.
nlohmann::json rules_for_page(const Rules& rules);

}  // namespace kalaha
