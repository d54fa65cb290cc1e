#include <nlohmann/json.hpp>
#include <set>

#include "models/export/export.h"
#include "models/game_engine_files.h"
#include "models/game_page_files.h"
#include "models/weights.h"
#include "support/formats/web_page.h"
#include "support/text.h"

namespace kalaha {

nlohmann::json rules_for_page(const Rules& rules) {
  return {{"pits", rules.pits()},
          {"capture", to_string(rules.switches().capture)},
          {"leftovers", to_string(rules.switches().leftovers)},
          {"clockwise", is_clockwise(rules.switches())}};
}

std::string to_game_page(const Model& model, const std::string& name, int stones) {
  const Encoder encoder(model.game, model.shape);
  std::vector<int> first_rows(encoder.inputs());
  for (int input = 0; input < encoder.inputs(); ++input)
    first_rows[input] = encoder.first_row(input);
  // The folded table, and then the weights that follow the embedding, in their order.
  std::vector<float> weights = folded_embedding(model);
  const float* const after_embedding = std::to_address(weights_of(model).slope.numbers.end());
  weights.insert(weights.end(), after_embedding, std::to_address(model.weights.end()));

  const std::vector<int> known = known_stones(model.game, model.shape);
  std::set<int> offered(known.begin(), known.end());
  offered.insert(stones);

  const nlohmann::json data = {{"name", printable(name)},
                               {"rules", rules_for_page(model.game.rules)},
                               {"stones", stones},
                               {"knownStones", offered},
                               {"model",
                                {{"width", model.shape.width},
                                 {"blocks", model.shape.blocks},
                                 {"margins", model.shape.value == ValueKind::kMargin},
                                 {"total", encoder.total()},
                                 {"rows", encoder.rows()},
                                 {"firstRows", first_rows},
                                 {"largestCapture", kLargestCapture},
                                 {"valueScale", kValueScale},
                                 {"winWorth", kWinWorth},
                                 {"weights", base64(bytes_of(weights))}}},
                               {"engine", bundle_scripts(game_engine_files())}};
  return bundle_page(game_page_files(),
                     data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace kalaha
