#include "agents/network_agent.h"

#include "agents/deep_search.h"
#include "agents/gumbel_search.h"

namespace kalaha {
namespace {

/// Trees that are searched together stay within this, so that they stay in the processor's caches.
constexpr size_t kForestBytes = size_t{2} << 20;
constexpr size_t kFewestTrees = 4;

class NetworkAgent : public Agent {
 public:
  NetworkAgent(std::shared_ptr<const Network> network, Budget budget,
               std::shared_ptr<const EndgameTable> table)
      : network_(std::move(network)), budget_(budget), table_(std::move(table)) {
    search_.use(network_, table_);
    if (budget.seconds > 0) timed_.emplace(network_, table_, budget.seconds);
  }

  void choose(std::span<Turn> turns) override {
    std::vector<Turn*> open;
    for (Turn& turn : turns) {
      if (const Moves moves = legal_moves(turn.position); moves.size() == 1) {
        turn.move = *moves;
      } else if (is_known(turn.position)) {
        turn.move = table_->best_move(turn.position);
      } else if (timed_) {
        turn.move = timed_->search(turn.position, false).move;
      } else {
        open.push_back(&turn);
      }
    }
    const size_t trees =
        std::max(kFewestTrees, kForestBytes / GumbelSearch::tree_bytes(budget_.work));
    for (size_t first = 0; first < open.size(); first += trees) {
      search_together(std::span(open).subspan(first, std::min(trees, open.size() - first)));
    }
  }

  Analysis analyze(Position position, Random& /*random*/) override {
    if (is_known(position)) return look_up(position);
    const SearchResult result =
        timed_ ? timed_->search(position, true) : search_with(position, budget_.work);
    const bool has_margins = network_->value_kind() == ValueKind::kMargin;
    const auto stores = static_cast<float>(position.store_lead());
    Analysis analysis;
    analysis.move = result.move;
    for (const int pit : legal_moves(position)) {
      analysis.probabilities[pit] = result.policy[pit];
      if (!has_margins) continue;
      analysis.move_values[pit] =
          stores + (result.visits[pit] > 0 ? result.q[pit] : glance(position, pit));
    }
    if (has_margins) {
      analysis.value = stores + result.q[result.move];
    }
    return analysis;
  }

 private:
  bool is_known(Position position) const { return table_ && table_->covers(position); }

  void search_together(std::span<Turn*> turns) {
    std::vector<Position> roots;
    for (const Turn* turn : turns) roots.push_back(turn->position);
    std::vector<SearchResult> results(roots.size());
    search_.search(roots, {}, {.simulations = budget_.work}, results);
    for (size_t i = 0; i < turns.size(); ++i) turns[i]->move = results[i].move;
  }

  SearchResult search_with(Position position, int simulations) {
    SearchResult result = {};
    search_.search({&position, 1}, {}, {.simulations = simulations}, {&result, 1});
    return result;
  }

  /// The network's value of a move that the search did not visit.
  float glance(Position position, int pit) {
    const Outcome outcome = play(network_->rules(), position, pit);
    const float after = outcome.next == Next::kOver ? 0 : search_with(outcome.after, 0).value;
    return back_up(static_cast<float>(outcome.gain), outcome.next, after);
  }

  Analysis look_up(Position position) const {
    Analysis analysis;
    analysis.move = table_->best_move(position);
    analysis.value = position.store_lead() + table_->lead(position);
    for (const int pit : legal_moves(position)) {
      const Outcome outcome = play(network_->rules(), position, pit);
      analysis.move_values[pit] =
          position.store_lead() + back_up(outcome, table_->lead(outcome.after));
      analysis.probabilities[pit] = pit == analysis.move ? 1 : 0;
    }
    return analysis;
  }

  std::shared_ptr<const Network> network_;
  Budget budget_;
  std::shared_ptr<const EndgameTable> table_;
  GumbelSearch search_;
  std::optional<DeepSearch> timed_;
};

}  // namespace

std::unique_ptr<Agent> make_network_agent(std::shared_ptr<const Network> network, Budget budget,
                                          std::shared_ptr<const EndgameTable> table) {
  return std::make_unique<NetworkAgent>(std::move(network), budget, std::move(table));
}

Player network_player(std::string name, const std::shared_ptr<const Network>& network,
                      Budget budget, const std::shared_ptr<const EndgameTable>& table) {
  return {std::move(name), budget.seconds == 0,
          [=] { return make_network_agent(network, budget, table); }, table,
          network->value_kind() == ValueKind::kMargin};
}

}  // namespace kalaha
