// No tree, as in TD-Gammon (Tesauro, 1995): value the position after each move, and play the best.
// Self-play adds the random moves and TD(λ).
#include "agents/search/searches.h"
#include "models/inference/prediction_cache.h"

namespace kalaha {
namespace {

/// q(a): the move's reward, and the network's value of what follows.
float one_ply_q(ValueKind kind, const Outcome& outcome, float value_after) {
  return back_up(reward(kind, outcome.gain, outcome.next, outcome.after.store_lead()), outcome.next,
                 value_after);
}

/// The policy target is the move chosen, so that the model also plays without this search.
void choose_greedily(Moves moves, SearchResult& result) {
  for (const int move : moves) {
    if (result.move == kNoMove || result.q[move] >= result.q[result.move]) result.move = move;
  }
  result.best_move = result.move;
  result.value = result.q[result.move];
  result.policy[result.move] = 1;
}

class OnePly final : public Search {
 public:
  explicit OnePly(std::shared_ptr<const Network> network) : network_(std::move(network)) {}

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    outcomes_.clear();
    batch_.clear();
    for (const Root& root : roots) {
      for (const int move : legal_moves(root.position)) {
        const Outcome& outcome =
            outcomes_.emplace_back(play(network_->rules(), root.position, move));
        if (outcome.next != Next::kOver) batch_.push_back(outcome.after);
      }
    }
    predictions_.resize(batch_.size());
    cache_.evaluate(batch_, predictions_);

    auto outcome = outcomes_.begin();
    auto prediction = predictions_.begin();
    for (size_t i = 0; i < roots.size(); ++i) {
      results[i] = {};
      for (const int move : legal_moves(roots[i].position)) {
        const float value_after = outcome->next == Next::kOver ? 0 : prediction++->value;
        results[i].q[move] = one_ply_q(network_->value_kind(), *outcome++, value_after);
        results[i].visits[move] = 1;
      }
      choose_greedily(legal_moves(roots[i].position), results[i]);
    }
  }

 private:
  std::shared_ptr<const Network> network_;
  PredictionCache cache_{network_};
  std::vector<Outcome> outcomes_;
  std::vector<Position> batch_;
  std::vector<Prediction> predictions_;
};

}  // namespace

std::unique_ptr<Search> make_one_ply(const SearchParts& parts) {
  return std::make_unique<OnePly>(parts.network);
}

std::vector<Key> one_ply_keys(SearchSettings& /*settings*/, SearchUse /*use*/) { return {}; }

}  // namespace kalaha
