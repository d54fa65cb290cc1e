#include "evaluation/match.h"

#include <algorithm>
#include <atomic>

#include "support/interrupt.h"
#include "support/numbers.h"
#include "support/stopwatch.h"

namespace kalaha {
namespace {

struct LiveGame {
  GameRecord record;
  Table table;
  Random random;
  int agent_seat;

  bool is_over() const { return table.position.is_over() || record.forfeited_by >= 0; }
  int agent_result() const {
    if (record.forfeited_by >= 0) return record.forfeited_by == agent_seat ? -1 : 1;
    return result_of(table.seen_by(agent_seat).store_lead());
  }
};

/// Some pairs of one match, which one thread plays together with its own instances of the players.
struct Batch {
  size_t match;
  int first_pair;
  int pairs;
  std::vector<LiveGame> games = {};
  std::array<Conduct, 2> conduct = {};
};

/// Makes one move in every game that waits for `side` (0 is the agent). Returns whether any did.
bool take_turns(const Rules& rules, Agent& agent, int side, Batch& batch) {
  std::vector<LiveGame*> waiting;
  std::vector<Turn> turns;
  for (LiveGame& game : batch.games) {
    if (game.is_over() || (game.table.seat == game.agent_seat) != (side == 0)) continue;
    waiting.push_back(&game);
    turns.push_back({game.table.position, &game.random});
  }
  const Stopwatch clock;
  agent.choose(turns);
  batch.conduct[side].seconds += clock.seconds();
  batch.conduct[side].moves += std::ssize(turns);
  for (size_t i = 0; i < turns.size(); ++i) {
    LiveGame& game = *waiting[i];
    if (turns[i].move == kNoMove) {
      game.record.forfeited_by = game.table.seat;
      game.record.note = turns[i].fault;
    } else {
      game.record.moves.push_back(turns[i].move);
      game.table.play(rules, turns[i].move);
    }
  }
  return !turns.empty();
}

void play_batch(const Rules& rules, const Player& agent, const Player& opponent,
                const std::vector<GameRecord>& openings, uint64_t seed, Batch& batch) {
  for (int pair = batch.first_pair; pair < batch.first_pair + batch.pairs; ++pair) {
    GameRecord opening = openings[pair % openings.size()];
    const Table table = replay(rules, opening).back();
    for (int seat = 0; seat < 2; ++seat) {
      opening.players[seat] = agent.name;
      opening.players[1 - seat] = opponent.name;
      batch.games.push_back(
          {opening, table, Random(seed, {batch.match, uint64_t(pair), uint64_t(seat)}), seat});
    }
  }
  const std::array<std::unique_ptr<Agent>, 2> sides = {agent.make(), opponent.make()};
  for (bool moved = true; moved;) {
    throw_if_interrupted();
    moved = take_turns(rules, *sides[0], 0, batch);
    moved = take_turns(rules, *sides[1], 1, batch) || moved;
  }
}

bool is_decided(const Match& match, const MatchSettings& settings) {
  return settings.sprt && settings.sprt->verdict(match.results) != Verdict::kUndecided;
}

void record(Batch& batch, const MatchSettings& settings, Match& match) {
  for (int side = 0; side < 2; ++side) match.conduct[side] += batch.conduct[side];
  for (int pair = 0; pair < batch.pairs && !is_decided(match, settings); ++pair) {
    int half_points = 0;
    for (int seat = 0; seat < 2; ++seat) {
      LiveGame& game = batch.games[2 * pair + seat];
      const int result = game.agent_result();
      half_points += result + 1;
      match.by_seat[seat] =
          match.by_seat[seat] + Tally{int(result > 0), int(result == 0), int(result < 0)};
      if (game.record.forfeited_by >= 0)
        ++match.conduct[result < 0 ? 0 : 1].forfeits[game.record.note];
      if (settings.keep_games) match.games.push_back(std::move(game.record));
    }
    match.half_points.push_back(static_cast<uint8_t>(half_points));
    ++match.results.counts[half_points];
  }
}

/// The next batches of every open match: enough to keep the threads busy, and few enough that a
/// sequential test wastes little.
std::vector<Batch> next_batches(const std::vector<Match>& matches, const std::vector<int>& lengths,
                                const MatchSettings& settings, int threads) {
  std::vector<Batch> batches;
  for (size_t match = 0; match < matches.size(); ++match) {
    if (is_decided(matches[match], settings)) continue;
    const int size = std::clamp(lengths[match] / 16, 1, settings.sprt ? 8 : 32);
    const int done = static_cast<int>(matches[match].half_points.size());
    const int end = std::min(lengths[match], done + size * threads * (settings.sprt ? 1 : 16));
    for (int first = done; first < end; first += size)
      batches.push_back({match, first, std::min(size, end - first)});
  }
  return batches;
}

}  // namespace

Conduct& Conduct::operator+=(const Conduct& other) {
  seconds += other.seconds;
  moves += other.moves;
  for (const auto& [reason, games] : other.forfeits) forfeits[reason] += games;
  return *this;
}

std::vector<Match> play_matches(const Rules& rules, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings,
                                const std::vector<GameRecord>& openings,
                                const MatchSettings& settings, ThreadPool& pool) {
  std::vector<Match> matches;
  std::vector<int> lengths;
  int64_t total = 0;
  for (const Pairing pairing : pairings) {
    matches.emplace_back().pairing = pairing;
    const bool repeats =
        players[pairing.agent].deterministic && players[pairing.opponent].deterministic;
    lengths.push_back(repeats ? std::min(settings.pairs, int(openings.size())) : settings.pairs);
    total += lengths.back();
  }
  std::atomic<int64_t> played{0};
  while (true) {
    std::vector<Batch> batches = next_batches(matches, lengths, settings, pool.size());
    if (batches.empty()) return matches;
    pool.run(static_cast<int>(batches.size()), [&](int index, int worker) {
      Batch& batch = batches[index];
      const Pairing pairing = pairings[batch.match];
      play_batch(rules, players[pairing.agent], players[pairing.opponent], openings, settings.seed,
                 batch);
      played += batch.pairs;
      if (worker != 0) return;
      settings.progress(fmt::format("{} of {}{} games played", with_commas(2 * played),
                                    settings.sprt ? "at most " : "", with_commas(2 * total)));
    });
    for (Batch& batch : batches) record(batch, settings, matches[batch.match]);
  }
}

std::vector<Pairing> all_against_all(int players) {
  std::vector<Pairing> pairings;
  for (int agent = 0; agent < players; ++agent) {
    for (int opponent = agent + 1; opponent < players; ++opponent)
      pairings.push_back({agent, opponent});
  }
  return pairings;
}

std::vector<Pairing> first_against_rest(int players) {
  std::vector<Pairing> pairings = all_against_all(players);
  pairings.resize(players - 1);
  return pairings;
}

}  // namespace kalaha
