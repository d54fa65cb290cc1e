#include "evaluation/truth/coverage.h"

#include <algorithm>

#include "support/mapped.h"

namespace kalaha {

Reach reach_of(std::vector<int> stones_in_play) {
  if (stones_in_play.empty()) return {};
  std::ranges::sort(stones_in_play, std::greater());
  return {stones_in_play.back(), stones_in_play.front(),
          stones_in_play[(stones_in_play.size() - 1) / 20]};
}

Reach reach_of(const Suite& suite) {
  return reach_of(mapped(suite, [](const auto& row) { return row.position.stones_in_play(); }));
}

Basis basis_for(const Game& game, const Reach& reach) {
  return reach.early > game.total_stones() / 2 ? Basis::kSuite : Basis::kMatches;
}

std::string describe_endgames(const Game& game, const Reach& reach) {
  if (reach.most == 0 || basis_for(game, reach) == Basis::kSuite) return "";
  return fmt::format("endgames, with {} to {} of the {} stones in play", reach.fewest, reach.most,
                     game.total_stones());
}

}  // namespace kalaha
