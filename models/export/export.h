// A model in the forms that other programs and people use.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "models/model.h"

namespace kalaha {

/// An ONNX model from positions, as the notation writes them, to policies and final margins.
std::string to_onnx(const Model& model);

/// A web page on which people play against the model, which it calls `name`. Its games start with
/// `stones` a pit, or with any count that the model knows.
std::string to_game_page(const Model& model, const std::string& name, int stones);

/// As web/game/rules.js takes them.
nlohmann::json rules_for_page(const Rules& rules);

}  // namespace kalaha
