// The players that do no search of their own.
#include <climits>

#include "agents/baselines/baselines.h"

namespace kalaha {
namespace {

class RandomAgent : public Agent {
 public:
  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) turn.move = legal_moves(turn.position).pick(*turn.random);
  }
};

int greed_for(const Rules& rules, Position position, int pit) {
  const Outcome outcome = play(rules, position, pit);
  return 2 * outcome.gain + int(outcome.next == Next::kAgain);
}

Moves least_greedy_moves(const Rules& rules, Position position) {
  int least = INT_MAX;
  unsigned mask = 0;
  for (const int pit : legal_moves(position)) {
    const int score = greed_for(rules, position, pit);
    if (score <= least) mask = (score < least ? 0 : mask) | 1U << pit;
    least = std::min(least, score);
  }
  return Moves(mask);
}

class Greedy : public Agent {
 public:
  explicit Greedy(const Rules& rules) : rules_(rules) {}

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) {
      int best = INT_MIN;
      for (const int pit : legal_moves(turn.position)) {
        const int score = greed_for(rules_, turn.position, pit);
        if (score > best) turn.move = pit;
        best = std::max(best, score);
      }
    }
  }

 private:
  Rules rules_;
};

/// A share of its moves are drawn from `mistakes`.
class Fallible : public Agent {
 public:
  Fallible(std::unique_ptr<Agent> agent, double share, std::function<Moves(Position)> mistakes)
      : agent_(std::move(agent)), share_(share), mistakes_(std::move(mistakes)) {}

  void choose(std::span<Turn> turns) override {
    agent_->choose(turns);
    for (Turn& turn : turns) turn.move = fumble(turn.position, turn.move, *turn.random);
  }

  Analysis analyze(Position position, Random& random) override {
    Analysis analysis = agent_->analyze(position, random);
    analysis.move = fumble(position, analysis.move, random);
    if (analysis.line.at(0) == analysis.move) return analysis;
    analysis.line = {analysis.move};
    analysis.value = analysis.move_values[analysis.move];
    analysis.outcome = analysis.move_outcomes[analysis.move];
    return analysis;
  }

 private:
  int fumble(Position position, int move, Random& random) const {
    return random.chance(share_) ? mistakes_(position).pick(random) : move;
  }

  std::unique_ptr<Agent> agent_;
  double share_;
  std::function<Moves(Position)> mistakes_;
};

class Seeded : public Agent {
 public:
  Seeded(std::unique_ptr<Agent> agent, uint64_t seed) : agent_(std::move(agent)), seed_(seed) {}

  void choose(std::span<Turn> turns) override {
    for (const Turn& turn : turns) mix_into(*turn.random);
    agent_->choose(turns);
  }

  Analysis analyze(Position position, Random& random) override {
    mix_into(random);
    return agent_->analyze(position, random);
  }

 private:
  void mix_into(Random& random) const { random = Random(seed_, {random.bits()}); }

  std::unique_ptr<Agent> agent_;
  uint64_t seed_;
};

}  // namespace

std::unique_ptr<Agent> make_random() { return std::make_unique<RandomAgent>(); }

std::unique_ptr<Agent> make_greedy(const Rules& rules) { return std::make_unique<Greedy>(rules); }

std::unique_ptr<Agent> make_fallible(std::unique_ptr<Agent> agent, double slip) {
  return std::make_unique<Fallible>(std::move(agent), slip, legal_moves);
}

std::unique_ptr<Agent> make_seeded(std::unique_ptr<Agent> agent, uint64_t seed) {
  return std::make_unique<Seeded>(std::move(agent), seed);
}

std::unique_ptr<Agent> make_generous(std::unique_ptr<Agent> agent, const Rules& rules,
                                     double gift) {
  return std::make_unique<Fallible>(std::move(agent), gift, [rules](Position position) {
    return least_greedy_moves(rules, position);
  });
}

}  // namespace kalaha
