#include "agents/sparring.h"

#include <algorithm>

#include "env/notation.h"

namespace kalaha {

Sparring::Sparring(const Game& game, int size, std::unique_ptr<Agent> opponent,
                   SparringSettings settings)
    : game_(game), opponent_(std::move(opponent)), settings_(settings), bouts_(size) {}

void Sparring::restore(std::vector<Bout> bouts) {
  if (bouts.size() != bouts_.size())
    throw InputError("{} games in the place of {}", bouts.size(), bouts_.size());
  bouts_ = std::move(bouts);
}

void Sparring::restart(std::span<const int64_t> places) {
  // A game can end before the learner's first move, and is then begun anew.
  constexpr int kAttempts = 1000;
  std::vector<Bout> fresh(places.size());
  for (size_t i = 0; i < places.size(); ++i) {
    fresh[i].seeds = bouts_.at(places[i]).seeds;
    fresh[i].random = Random(fresh[i].seeds.bits());
  }
  for (int attempt = 0; std::ranges::any_of(fresh, &Bout::is_over); ++attempt) {
    if (attempt == kAttempts) {
      throw InputError("the game ended before the learner's first move, {} times in a row",
                       kAttempts);
    }
    for (Bout& bout : fresh) {
      if (bout.is_over()) open(bout);
    }
    let_opponent_play(fresh);
  }
  for (size_t i = 0; i < places.size(); ++i) bouts_.at(places[i]) = fresh[i];
}

void Sparring::step(std::span<const int64_t> pits) {
  if (pits.size() != bouts_.size())
    throw InputError("{} moves for {} games", pits.size(), bouts_.size());
  std::vector<Bout> next = bouts_;
  for (size_t i = 0; i < next.size(); ++i) {
    Bout& bout = next[i];
    if (!bout.is_open()) continue;
    if (pits[i] < 0 || pits[i] >= game_.rules.pits())
      throw InputError("cannot play {}", illegal_action(game_.rules, bout.position(), pits[i]));
    ++bout.steps;
    bout.forfeited = !is_legal(bout.position(), pits[i]);
    if (!bout.forfeited) bout.state.play(game_.rules, static_cast<int>(pits[i]));
  }
  let_opponent_play(next);
  for (Bout& bout : next) {
    const int lead = bout.forfeited ? -game_.total_stones() : bout.position().store_lead();
    bout.gain = lead - bout.lead;
    bout.lead = lead;
    bout.is_cut_off = settings_.most_steps > 0 && bout.steps >= settings_.most_steps;
  }
  bouts_ = std::move(next);
}

void Sparring::open(Bout& bout) const {
  bout.seat = settings_.seat ? *settings_.seat : bout.random.below(2);
  bout.state = {start_position(game_)};
  for (int move = 0; move < settings_.opening && !bout.is_over(); ++move)
    bout.state.play(game_.rules, legal_moves(bout.state.position).pick(bout.random));
}

void Sparring::let_opponent_play(std::vector<Bout>& bouts) {
  while (true) {
    std::vector<GameState*> waiting;
    std::vector<Turn> turns;
    for (Bout& bout : bouts) {
      if (bout.is_over() || bout.state.seat == bout.seat) continue;
      waiting.push_back(&bout.state);
      turns.push_back({bout.state.position, &bout.random});
    }
    if (turns.empty()) return;
    opponent_->choose(turns);
    for (size_t i = 0; i < turns.size(); ++i) {
      if (turns[i].move == kNoMove) throw InputError("the opponent {}", turns[i].fault);
      waiting[i]->play(game_.rules, turns[i].move);
    }
  }
}

}  // namespace kalaha
