// Monte Carlo tree search as it was before networks: UCT with random playouts.
#include <cmath>
#include <vector>

#include "agents/baselines/baselines.h"
#include "agents/search/search_tree.h"
#include "support/stop.h"

namespace kalaha {
namespace {

class Mcts : public Agent {
 public:
  Mcts(const Rules& rules, Budget budget) : rules_(rules), budget_(budget) {}

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) turn.move = analyze(turn.position, *turn.random).move;
  }

  Analysis analyze(Position position, Random& random) override {
    const Deadline deadline(budget_.seconds);
    nodes_.assign(1, {{position, 0, 0, Next::kAgain}, legal_moves(position)});
    for (int done = 0; done < (budget_.seconds > 0 ? kMostNodes : budget_.work); ++done) {
      if (done % 64 == 63) {
        throw_if_stopped();
        if (deadline.has_passed()) break;
      }
      simulate(0, random);
    }
    Analysis analysis;
    for (int index = 0; !nodes_[index].outcome.after.is_over();) {
      const int pit = most_visited(nodes_[index]);
      if (pit == kNoMove) break;
      analysis.line.push_back(pit);
      index = nodes_[index].children[pit];
    }
    for (const int pit : legal_moves(position)) {
      const int index = nodes_[0].children[pit];
      const Node& child = nodes_[index];
      analysis.visits[pit] = index == 0 ? 0 : static_cast<int>(child.visits);
      analysis.probabilities[pit] = index == 0 ? 0 : child.visits / nodes_[0].visits;
      if (index != 0)
        analysis.move_values[pit] = position.store_lead() + child.leads / child.visits;
    }
    analysis.move = analysis.line[0];
    analysis.value = analysis.move_values[analysis.move];
    return analysis;
  }

  SearchTree latest_tree() const override {
    SearchTree tree;
    for (const Node& node : nodes_) {
      SearchTree::Node& copy = tree.nodes.emplace_back(SearchTree::Node{node.outcome.after});
      for (const int pit : legal_moves(copy.position)) {
        if (node.children[pit] == 0) continue;
        const Node& child = nodes_[node.children[pit]];
        copy.branches[pit] = {std::nullopt, int(child.visits), float(child.leads / child.visits),
                              child.outcome.next == Next::kOver, node.children[pit]};
      }
    }
    return tree;
  }

 private:
  static constexpr int kMostNodes = 2'000'000;
  static constexpr double kExploration = 1.0;

  /// The sums are for the player who made the move that leads here.
  struct Node {
    Outcome outcome;
    Moves untried;
    std::array<int, kMaxPits> children{};
    double visits = 0;
    double wins = 0;
    double leads = 0;
  };

  /// Of equals, the one with the most wins. kNoMove if none has been tried.
  int most_visited(const Node& node) const {
    int chosen = kNoMove;
    std::pair<double, double> best = {0, 0};
    for (const int pit : legal_moves(node.outcome.after)) {
      const Node& child = nodes_[node.children[pit]];
      if (node.children[pit] == 0 || std::pair(child.visits, child.wins) <= best) continue;
      best = {child.visits, child.wins};
      chosen = pit;
    }
    return chosen;
  }

  /// Returns the lead that the player to move at `index` wins from there on.
  int simulate(int index, Random& random) {
    const Position position = nodes_[index].outcome.after;
    if (position.is_over()) return 0;
    const bool grows = nodes_[index].untried.size() > 0;
    const int child = grows ? expand(index, random) : select(nodes_[index]);
    const Outcome outcome = nodes_[child].outcome;
    const int lead =
        back_up(outcome, grows ? play_out(outcome.after, random) : simulate(child, random));
    if (index == 0) nodes_[0].visits += 1;
    nodes_[child].visits += 1;
    nodes_[child].wins += (result_of(position.store_lead() + lead) + 1) / 2.0;
    nodes_[child].leads += lead;
    return lead;
  }

  int expand(int index, Random& random) {
    Node& node = nodes_[index];
    const int pit = node.untried.pick(random);
    const int child = node.children[pit] = static_cast<int>(nodes_.size());
    node.untried = node.untried.without(pit);
    const Outcome outcome = play(rules_, node.outcome.after, pit);
    nodes_.push_back({outcome, legal_moves(outcome.after)});
    return child;
  }

  int select(const Node& node) const {
    const double log_visits = std::log(node.visits);
    double best = -1;
    int chosen = 0;
    for (const int pit : legal_moves(node.outcome.after)) {
      const Node& child = nodes_[node.children[pit]];
      const double bound =
          child.wins / child.visits + kExploration * std::sqrt(log_visits / child.visits);
      if (bound > best) chosen = node.children[pit];
      best = std::max(best, bound);
    }
    return chosen;
  }

  int play_out(Position position, Random& random) const {
    if (position.is_over()) return 0;
    const Outcome outcome = play(rules_, position, legal_moves(position).pick(random));
    return back_up(outcome, play_out(outcome.after, random));
  }

  Rules rules_;
  Budget budget_;
  std::vector<Node> nodes_;
};

}  // namespace

std::unique_ptr<Agent> make_mcts(const Rules& rules, Budget budget) {
  return std::make_unique<Mcts>(rules, budget);
}

}  // namespace kalaha
