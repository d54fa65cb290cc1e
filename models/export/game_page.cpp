#include <nlohmann/json.hpp>
#include <set>

#include "models/encoder.h"
#include "models/export/export.h"
#include "models/game_engine_files.h"
#include "models/game_page_files.h"
#include "support/formats/web_page.h"
#include "support/text/text.h"

namespace kalaha {

nlohmann::json rules_for_page(const Rules& rules) {
  return {{"name", to_string(rules.switches())},
          {"pits", rules.pits()},
          {"capture", to_string(rules.switches().capture)},
          {"leftovers", to_string(rules.switches().leftovers)},
          {"relay", to_string(rules.switches().relay)},
          {"clockwise", is_clockwise(rules.switches())}};
}

static nlohmann::json model_for_page(const Model& model) {
  const Encoder encoder(model.game, model.shape);
  std::vector<int> first_rows;
  std::vector<int> zeros;
  for (int input = 0; input < encoder.inputs(); ++input) {
    first_rows.push_back(encoder.first_row(input));
    zeros.push_back(encoder.zero_of(input));
  }
  const std::vector<uint16_t> halves = exact_halves(model);
  return {{"width", model.shape.width},
          {"blocks", model.shape.blocks},
          {"margins", model.shape.value == ValueKind::kMargin},
          {"hasDoubt", model.shape.has_doubt},
          {"total", encoder.total()},
          {"rows", encoder.rows()},
          {"firstRows", first_rows},
          {"zeros", zeros},
          {"largestCapture", kLargestCapture},
          {"largestYield", kLargestYield},
          {"slopeScale", kSlopeScale},
          {"valueScale", kValueScale},
          {"winWorth", kWinWorth},
          {"inHalves", !halves.empty()},
          {"weights", base64(halves.empty() ? bytes_of(model.weights) : bytes_of(halves))}};
}

std::string to_game_page(std::span<const Model> models, const std::string& name, int stones,
                         const nlohmann::json& levels) {
  nlohmann::json games = nlohmann::json::array();
  for (const Model& model : models) {
    require_gated(model, "the browser game");
    const std::vector<int> known = known_stones(model.game, model.shape);
    std::set<int> offered(known.begin(), known.end());
    offered.insert(stones);
    games.push_back({{"rules", rules_for_page(model.game.rules)},
                     {"knownStones", offered},
                     {"model", model_for_page(model)}});
  }
  const nlohmann::json data = {{"name", printable(name)},
                               {"stones", stones},
                               {"levels", levels},
                               {"games", games},
                               {"engine", bundle_scripts(game_engine_files())}};
  return bundle_page(game_page_files(),
                     data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace kalaha
