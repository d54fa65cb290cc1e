#include "agents/network_agent.h"

#include "agents/exact/endgame_table.h"
#include "agents/search/alpha_beta.h"
#include "agents/search/searches.h"
#include "agents/search/tree.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

/// Trees that are searched together stay within this, so that they stay in the processor's caches.
constexpr size_t kForestBytes = size_t{2} << 20;
constexpr size_t kFewestTrees = 4;

class NetworkAgent : public Agent {
 public:
  NetworkAgent(const SearchParts& parts, double seconds, int threads)
      : network_(parts.network),
        table_(parts.table),
        is_timed_(seconds > 0),
        trees_(std::max(kFewestTrees, kForestBytes / tree_bytes(parts.settings))),
        search_(is_timed_ ? make_alpha_beta(parts, seconds, threads) : make_search(parts)) {}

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
    for (size_t first = 0; first < open.size(); first += trees_) {
      search_together(std::span(open).subspan(first, std::min(trees_, open.size() - first)));
    }
  }

  Analysis analyze(Position position, Random& /*random*/) override {
    Node node = {position};
    const Prediction prediction = predict(position);
    node.receive(prediction);
    const float limit = value_limit(network_->value_kind(), position);
    root_ = {position, std::clamp(float(node.value), -limit, limit)};
    Analysis analysis = is_known(position) ? look_up(position) : look_ahead(position);
    if (network_->has_doubt())
      analysis.doubt = doubt_of(prediction, limit) / (has_margins() ? 1 : kWinWorth);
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

  void search_together(std::span<Turn*> turns) {
    const auto roots = mapped(turns, [](const Turn* turn) { return Root{turn->position}; });
    std::vector<SearchResult> results(roots.size());
    search_->search(roots, results);
    for (size_t i = 0; i < turns.size(); ++i) turns[i]->move = results[i].move;
  }

  Analysis look_ahead(Position position) {
    const Root root = {.position = position, .every_move = true};
    SearchResult result;
    search_->search({&root, 1}, {&result, 1});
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

  Analysis look_up(Position position) {
    Analysis analysis;
    analysis.move = table_->best_move(position);
    for (const int pit : legal_moves(position)) {
      const Outcome outcome = play(network_->rules(), position, pit);
      const int margin = position.store_lead() + back_up(outcome, table_->lead(outcome.after));
      const int lead = margin - position.store_lead();
      root_.branches[pit] = {std::nullopt, 1,
                             reward(network_->value_kind(), lead, Next::kOver, margin), true};
      analysis.move_values[pit] = margin;
      if (!has_margins()) analysis.move_outcomes[pit] = result_of(margin);
      analysis.probabilities[pit] = pit == analysis.move ? 1 : 0;
    }
    analysis.value = analysis.move_values[analysis.move];
    analysis.outcome = analysis.move_outcomes[analysis.move];
    return analysis;
  }

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  bool is_timed_;
  size_t trees_;
  std::unique_ptr<Search> search_;
  SearchTree::Node root_;  ///< Of the latest analysis.
};

}  // namespace

Player network_player(std::string name, const SearchParts& parts, double seconds, int threads) {
  return {std::move(name), seconds == 0,
          [=] { return std::make_unique<NetworkAgent>(parts, seconds, threads); }, parts.table,
          parts.network->value_kind() == ValueKind::kMargin};
}

}  // namespace kalaha
