#include "evaluation/matches/match.h"

#include <algorithm>
#include <deque>

#include "support/stop.h"
#include "support/stopwatch.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// A batch is all or nothing, since the games that end first are no fair sample. So batches grow,
/// which makes networks fast, only while one takes less than this.
constexpr double kSecondsForLargerBatches = 0.4;
constexpr int kLargestBatch = 32;
/// Smaller, so that little is played after the pair that decides.
constexpr int kLargestSequentialBatch = 8;

/// Some pairs of one match, which one thread plays together with its own instances of the players.
struct Batch {
  size_t match;
  int first_pair;
  std::vector<GamePair> pairs;
  std::array<Conduct, 2> conduct = {};
};

struct LiveGame {
  GameRecord* record;
  GameState state;
  Random random;
  int agent_seat;

  bool is_over() const { return state.position.is_over() || record->forfeited_by >= 0; }
};

/// Makes one move in every game that waits for `side` (0 is the agent). Returns whether any did.
bool take_turns(const Rules& rules, Agent& agent, int side, std::vector<LiveGame>& games,
                Conduct& conduct) {
  std::vector<LiveGame*> waiting;
  std::vector<Turn> turns;
  for (LiveGame& game : games) {
    if (game.is_over() || (game.state.seat == game.agent_seat) != (side == 0)) continue;
    waiting.push_back(&game);
    turns.push_back({game.state.position, &game.random});
  }
  const Stopwatch clock;
  agent.choose(turns);
  conduct.seconds += clock.seconds();
  conduct.moves += std::ssize(turns);
  for (size_t i = 0; i < turns.size(); ++i) {
    LiveGame& game = *waiting[i];
    if (turns[i].move == kNoMove) {
      game.record->forfeited_by = game.state.seat;
      game.record->note = turns[i].fault;
    } else {
      game.record->moves.push_back(turns[i].move);
      game.state.play(rules, turns[i].move);
    }
  }
  return !turns.empty();
}

void play_batch(const Rules& rules, const Player& agent, const Player& opponent,
                const std::vector<GameRecord>& openings, uint64_t seed, Batch& batch) {
  std::vector<LiveGame> games;
  for (size_t i = 0; i < batch.pairs.size(); ++i) {
    const uint64_t pair = batch.first_pair + i;
    const GameRecord& opening = openings[pair % openings.size()];
    const GameState state = replay(rules, opening).back();
    for (int seat = 0; seat < 2; ++seat) {
      GameRecord& record = batch.pairs[i].games[seat] = opening;
      record.players[seat] = agent.name;
      record.players[1 - seat] = opponent.name;
      games.push_back({&record, state, Random(seed, {batch.match, pair, uint64_t(seat)}), seat});
    }
  }
  const std::array<std::unique_ptr<Agent>, 2> sides = {agent.make(), opponent.make()};
  for (bool moved = true; moved;) {
    throw_if_stopped();
    moved = take_turns(rules, *sides[0], 0, games, batch.conduct[0]);
    moved = take_turns(rules, *sides[1], 1, games, batch.conduct[1]) || moved;
  }
  for (size_t i = 0; i < games.size(); ++i)
    batch.pairs[i / 2].margins[i % 2] = games[i].state.seen_by(games[i].agent_seat).store_lead();
}

/// Hands batches out to the threads, and counts them in the order of their openings.
class Schedule {
 public:
  Schedule(const std::vector<Player>& players, const std::vector<Pairing>& pairings,
           size_t openings, const MatchSettings& settings, int threads)
      : settings_(settings), threads_(threads) {
    const int distinct = std::min(settings.pairs, static_cast<int>(openings));
    for (const Pairing pairing : pairings) {
      const Player& agent = players[pairing.agent];
      const Player& opponent = players[pairing.opponent];
      const int length = agent.deterministic && opponent.deterministic ? distinct : settings.pairs;
      const bool may_repeat = length > distinct && !agent.draws_lots && !opponent.draws_lots;
      queue_.push_back(fixtures_.size());
      const int smallest =
          std::min(std::max(agent.batch, opponent.batch), (length + threads - 1) / threads);
      fixtures_.push_back({{}, Umpire(may_repeat, openings), length, smallest});
      fixtures_.back().match.pairing = pairing;
      total_ += length;
    }
  }

  /// A match that no thread is busy with goes first, so that a slow one does not take them all.
  std::optional<Batch> take() {
    const std::scoped_lock lock(mutex_);
    for (int passed_over = 0; !queue_.empty();) {
      const size_t index = queue_.front();
      queue_.pop_front();
      Fixture& fixture = fixtures_[index];
      const int left = fixture.length - fixture.handed_out;
      if (left == 0 || is_settled(fixture)) continue;
      queue_.push_back(index);
      if (fixture.being_played > 0 && ++passed_over < threads_) continue;
      // Toward the end they shrink again, so that the threads finish together.
      const int share = left / (queue_.size() > size_t(threads_) ? 1 : 2 * threads_ - 1);
      const int size = std::clamp(std::min(share, fixture.batch_size),
                                  std::min(fixture.smallest_batch, left), left);
      ++fixture.being_played;
      fixture.handed_out += size;
      return Batch{index, fixture.handed_out - size, std::vector<GamePair>(size)};
    }
    return std::nullopt;
  }

  void hand_in(Batch batch, double seconds) {
    const std::scoped_lock lock(mutex_);
    Fixture& fixture = fixtures_[batch.match];
    const int size = static_cast<int>(batch.pairs.size());
    --fixture.being_played;
    fixture.batch_size = std::min(seconds < kSecondsForLargerBatches ? 2 * size : size,
                                  settings_.sprt ? kLargestSequentialBatch : kLargestBatch);
    fixture.early.emplace(batch.first_pair, std::move(batch));
    while (!fixture.early.empty() && fixture.early.begin()->first == fixture.counted)
      count_earliest(fixture);
    played_ += size;
    report_progress();
  }

  void report_progress() const {
    settings_.progress(fmt::format("{} of {}{} games played", with_commas(2 * played_),
                                   settings_.sprt ? "at most " : "", with_commas(2 * total_)));
  }

  void hand_out_no_more() {
    const std::scoped_lock lock(mutex_);
    queue_.clear();
  }

  std::vector<Match> conclude() {
    std::vector<Match> matches;
    for (Fixture& fixture : fixtures_) {
      while (!fixture.early.empty()) count_earliest(fixture);
      if (fixture.match.results.pairs() > 0) matches.push_back(std::move(fixture.match));
    }
    return matches;
  }

 private:
  struct Fixture {
    Match match;
    Umpire umpire;
    int length;
    int smallest_batch;  ///< For the sake of a player whose calls are costly.
    int batch_size = 1;
    int handed_out = 0;
    int counted = 0;
    int being_played = 0;
    std::map<int, Batch> early = {};  ///< Those that ended before an earlier one, by first pair.
  };

  bool is_settled(const Fixture& fixture) const {
    return fixture.umpire.has_seen_all() ||
           (settings_.sprt &&
            settings_.sprt->verdict(fixture.match.results) != Verdict::kUndecided);
  }

  void count_earliest(Fixture& fixture) const {
    Batch batch = std::move(fixture.early.extract(fixture.early.begin()).mapped());
    fixture.counted += static_cast<int>(batch.pairs.size());
    for (int side = 0; side < 2; ++side) {
      fixture.match.conduct[side].seconds += batch.conduct[side].seconds;
      fixture.match.conduct[side].moves += batch.conduct[side].moves;
    }
    std::vector<GamePair> kept;
    for (GamePair& pair : batch.pairs) {
      if (!is_settled(fixture) && fixture.umpire.count(pair, fixture.match))
        kept.push_back(std::move(pair));
    }
    if (settings_.keep && !kept.empty()) settings_.keep(batch.match, kept);
  }

  const MatchSettings& settings_;
  int threads_;
  std::mutex mutex_;
  std::deque<Fixture> fixtures_;
  std::deque<size_t> queue_;
  int64_t played_ = 0;
  int64_t total_ = 0;
};

void warn_of_few_openings(const std::vector<Player>& players, const std::vector<Match>& matches,
                          size_t openings, int pairs, const Notify& warn) {
  bool cut_short = false;
  bool reused = false;
  for (const Match& match : matches) {
    const bool alike =
        players[match.pairing.agent].deterministic && players[match.pairing.opponent].deterministic;
    cut_short = cut_short || match.repeats > 0 || (alike && match.half_points.size() == openings);
    reused = reused || match.half_points.size() > openings;
  }
  if (openings >= size_t(pairs) || (!cut_short && !reused)) return;
  warn(fmt::format(
      "too few distinct openings: {} for {} games, so {}; the openings random:N with a larger N "
      "give more",
      openings, 2 * pairs,
      cut_short ? "agents that move alike would repeat their games, and identical pairs count once"
                : "they are used again"));
}

}  // namespace

std::vector<Match> play_matches(const Rules& rules, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings,
                                const std::vector<GameRecord>& openings,
                                const MatchSettings& settings, ThreadPool& pool) {
  Schedule schedule(players, pairings, openings.size(), settings, pool.size());
  schedule.report_progress();
  const auto play_on = [&](int /*task*/, int /*worker*/) {
    const Finally end_the_others([&] { schedule.hand_out_no_more(); });
    while (std::optional<Batch> batch = schedule.take()) {
      const Stopwatch clock;
      const Pairing pairing = pairings[batch->match];
      play_batch(rules, players[pairing.agent], players[pairing.opponent], openings, settings.seed,
                 *batch);
      schedule.hand_in(std::move(*batch), clock.seconds());
    }
  };
  return keeping([&] { pool.run(pool.size(), play_on); }, [&] { return schedule.conclude(); });
}

int pairs_for(int games, const Notify& warn) {
  if (games % 2 != 0)
    warn(fmt::format("games are played in pairs, so there will be {}", games + 1));
  return (games + 1) / 2;
}

std::vector<Match> hold_matches(const Game& game, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings, const OpeningChoice& choice,
                                const MatchSettings& settings, ThreadPool& pool,
                                const Notify& warn) {
  const std::vector<GameRecord> openings =
      make_openings(game, choice, settings.pairs, settings.seed, pool);
  const auto play = [&] {
    return play_matches(game.rules, players, pairings, openings, settings, pool);
  };
  std::vector<Match> matches;
  return keeping([&] { keep_in(matches, play); },
                 [&] {
                   warn_of_few_openings(players, matches, openings.size(), settings.pairs, warn);
                   for (const Match& match : matches) {
                     const auto [agent, opponent] = match.pairing;
                     std::ranges::for_each(
                         describe_forfeits(match, {players[agent].name, players[opponent].name}),
                         warn);
                   }
                   return std::move(matches);
                 });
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
