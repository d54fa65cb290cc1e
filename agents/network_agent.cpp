#include "agents/network_agent.h"

#include "agents/exact/endgame_table.h"
#include "agents/policy_player.h"
#include "agents/search/alpha_beta.h"
#include "agents/search/searches.h"
#include "agents/search/tree.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

/// Trees that are searched together stay within this, so that they stay in the processor's caches.
constexpr size_t kForestBytes = size_t{2} << 20;
constexpr size_t kFewestTrees = 4;
/// For a callback, a large batch counts for more than the caches.
constexpr size_t kForestBytesOfCallback = size_t{64} << 20;

size_t trees_at_once(const SearchParts& parts) {
  const size_t bytes = tree_bytes(parts.settings);
  return std::max(kFewestTrees,
                  parts.network->is_callback()
                      ? std::min<size_t>(kForestBytesOfCallback / bytes, kCallbackBatch)
                      : kForestBytes / bytes);
}

class NetworkAgent : public Agent {
 public:
  NetworkAgent(const SearchParts& parts, double seconds, int threads)
      : network_(parts.network),
        table_(parts.table),
        is_timed_(seconds > 0),
        trees_(trees_at_once(parts)),
        make_search_([=] {
          return seconds > 0 ? make_alpha_beta(parts, seconds, threads) : make_search(parts);
        }) {}

  void choose(std::span<Turn> turns) override {
    std::vector<Turn*> open;
    for (Turn& turn : turns) {
      if (const Moves moves = legal_moves(turn.position); moves.size() == 1) {
        turn.move = *moves;
      } else if (is_known(turn.position)) {
        turn.move = table_->best_move(turn.position);
      } else {
        open.push_back(&turn);
      }
    }
    const std::vector<SearchResult> results =
        search_all(mapped(open, [](const Turn* turn) { return Root{turn->position}; }));
    for (size_t i = 0; i < open.size(); ++i) open[i]->move = results[i].move;
  }

  std::vector<SearchResult> search_results(std::span<const Position> positions) override {
    std::vector<SearchResult> results;
    std::vector<Root> open;
    for (const Position position : positions) {
      results.push_back(is_known(position) ? exact_result(position) : SearchResult());
      if (results.back().move == kNoMove) open.push_back({position});
    }
    const std::vector<SearchResult> searched = search_all(open);
    const float unit = stones_per_unit(network_->value_kind());
    for (auto next = searched.begin(); SearchResult& result : results) {
      if (result.move == kNoMove) result = *next++;
      result.value /= unit;
      for (float& q : result.q) q /= unit;
      if (is_timed_) result.visits = {};
    }
    return results;
  }

  Analysis analyze(Position position, Random& /*random*/) override {
    Node node(position);
    const Prediction prediction = predict(position);
    node.receive(prediction);
    const float limit = value_limit(network_->value_kind(), position);
    root_ = {position, std::clamp(float(node.value), -limit, limit)};
    Analysis analysis = is_known(position) ? look_up(position) : look_ahead(position);
    if (network_->has_doubt())
      analysis.doubt = doubt_of(prediction, limit) / stones_per_unit(network_->value_kind());
    for (const int pit : legal_moves(position)) {
      analysis.priors[pit] = node.prior[pit];
      root_.branches[pit].prior = float(node.prior[pit]);
    }
    for (const int pit : analysis.line) position = play(network_->rules(), position, pit).after;
    while (!position.is_over() && is_known(position)) {
      analysis.line.push_back(table_->best_move(position));
      position = play(network_->rules(), position, analysis.line.back()).after;
    }
    return analysis;
  }

  /// With no tree, as from the table or one-ply, there is just the root with its moves.
  SearchTree latest_tree() const override {
    SearchTree tree = is_known(root_.position) ? SearchTree() : search_->tree(0);
    if (tree.nodes.empty()) tree.nodes = {root_};
    return tree;
  }

 private:
  bool is_known(Position position) const { return table_ && table_->covers(position); }
  bool has_margins() const { return network_->value_kind() == ValueKind::kMargin; }

  std::vector<SearchResult> search_all(std::span<const Root> roots) {
    // Alpha-beta remembers predictions from move to move.
    if (is_timed_ && network_->is_callback()) search_ = make_search_();
    std::vector<SearchResult> results(roots.size());
    for (size_t first = 0; first < roots.size(); first += trees_) {
      const size_t count = std::min(trees_, roots.size() - first);
      search_->search(roots.subspan(first, count), std::span(results).subspan(first, count));
    }
    return results;
  }

  Analysis look_ahead(Position position) {
    const Root root = {.position = position, .every_move = true};
    const SearchResult result = search_all({&root, 1})[0];
    const auto shown = [&](float q) { return in_users_terms(network_->value_kind(), position, q); };
    Analysis analysis;
    analysis.move = result.move;
    analysis.line = search_->line(0, result.move);
    (has_margins() ? analysis.value : analysis.outcome) = shown(result.q[result.move]);
    auto& by_move = has_margins() ? analysis.move_values : analysis.move_outcomes;
    for (const int pit : legal_moves(position)) {
      analysis.probabilities[pit] = result.policy[pit];
      if (!is_timed_) analysis.visits[pit] = result.visits[pit];
      by_move[pit] = shown(result.visits[pit] > 0 ? result.q[pit] : glance(position, pit));
      root_.branches[pit] = {std::nullopt, result.visits[pit], result.q[pit]};
    }
    return analysis;
  }

  Prediction predict(Position position) const {
    Prediction prediction;
    network_->evaluate({&position, 1}, {&prediction, 1});
    return prediction;
  }

  /// The network's value of a move that the search did not visit.
  float glance(Position position, int pit) const {
    const auto [after, gain, captured, next] = play(network_->rules(), position, pit);
    const float worth = reward(network_->value_kind(), gain, next, after.store_lead());
    if (next == Next::kOver) return worth;
    const float limit = value_limit(network_->value_kind(), after);
    return back_up(worth, next, std::clamp(predict(after).value, -limit, limit));
  }

  /// By the table: the mover's final margin after `pit`.
  int exact_margin(Position position, int pit) const {
    const Outcome outcome = play(network_->rules(), position, pit);
    return position.store_lead() + back_up(outcome, table_->lead(outcome.after));
  }

  SearchResult exact_result(Position position) const {
    const int best = table_->best_move(position);
    SearchResult result = {best, best};
    for (const int pit : legal_moves(position)) {
      const int margin = exact_margin(position, pit);
      result.q[pit] =
          reward(network_->value_kind(), margin - position.store_lead(), Next::kOver, margin);
    }
    result.value = result.q[best];
    result.policy[best] = 1;
    return result;
  }

  Analysis look_up(Position position) {
    const SearchResult result = exact_result(position);
    Analysis analysis;
    analysis.move = result.move;
    for (const int pit : legal_moves(position)) {
      const int margin = exact_margin(position, pit);
      root_.branches[pit] = {std::nullopt, 1, result.q[pit], true};
      analysis.move_values[pit] = margin;
      if (!has_margins()) analysis.move_outcomes[pit] = result_of(margin);
      analysis.probabilities[pit] = result.policy[pit];
    }
    analysis.value = analysis.move_values[analysis.move];
    analysis.outcome = analysis.move_outcomes[analysis.move];
    return analysis;
  }

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  bool is_timed_;
  size_t trees_;
  std::function<std::unique_ptr<Search>()> make_search_;
  std::unique_ptr<Search> search_ = make_search_();
  SearchTree::Node root_;  ///< Of the latest analysis.
};

}  // namespace

Player network_player(std::string name, const SearchParts& parts, double seconds, int threads) {
  return {.name = std::move(name),
          .deterministic = seconds == 0,
          .make = [=] { return std::make_unique<NetworkAgent>(parts, seconds, threads); },
          .table = parts.table,
          .ignores_stores = parts.network->ignores_stores(),
          .batch = parts.network->is_callback() && seconds == 0 ? kCallbackBatch : 1};
}

}  // namespace kalaha
