#include "agents/agent.h"

#include "agents/search/search_tree.h"
#include "support/error.h"

namespace kalaha {

Analysis Agent::analyze(Position position, Random& random) {
  Analysis analysis;
  analysis.move = move_in(position, random);
  analysis.line = {analysis.move};
  return analysis;
}

std::vector<SearchResult> Agent::search_results(std::span<const Position> /*positions*/) {
  throw InputError(
      "only a network with sims or a time has a search to show; analyze gives any agent's view");
}

SearchTree Agent::latest_tree() const { return {}; }

int Agent::move_in(Position position, Random& random) {
  Turn turn = {position, &random};
  choose({&turn, 1});
  if (turn.move == kNoMove) throw RunError("the agent {}", turn.fault);
  return turn.move;
}

}  // namespace kalaha
