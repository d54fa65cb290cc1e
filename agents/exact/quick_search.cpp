#include "agents/exact/quick_search.h"

namespace kalaha {

std::optional<int> QuickSearch::test(Claim claim, uint64_t& nodes) {
  constexpr int kMostNodes = 500;
  nodes_left_ = kMostNodes;
  const int bound = search(claim, claim.position.stones_in_play());
  nodes += static_cast<uint64_t>(kMostNodes - nodes_left_);
  return nodes_left_ > 0 ? std::optional(bound) : std::nullopt;
}

/// The result means nothing once no nodes are left.
int QuickSearch::search(Claim claim, int stones) {
  if (--nodes_left_ == 0) return 0;
  Expansion moves(table_, recent_, claim);
  while (const OpenMove* move = moves.next()) {
    const int bound = search(move->claim, move->stones);
    if (nodes_left_ == 0) return 0;
    moves.settle(*move, bound);
  }
  recent_.store(RecentBounds::key(claim.position, stones), stones,
                proven_by(moves.best(), claim.target, stones));
  return moves.best();
}

}  // namespace kalaha
