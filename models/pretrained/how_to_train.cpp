// The one piece of the command line that the library spells out, since users of C and Python need
// it too.
#include "models/model.h"

namespace kalaha {

std::string how_to_train(const Game& game, std::string_view program) {
  const bool has_start = nearest_pretrained_rules(game.rules).has_value();
  return fmt::format("this trains one in {}: {} train {} --rules {} --pits {} --stones {}",
                     has_start ? "seconds" : "a minute", program,
                     has_start ? "house-rules" : "quick", to_string(game.rules.switches()),
                     game.rules.pits(), game.stones);
}

}  // namespace kalaha
