#include "evaluation/matches/openings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "agents/baselines/baselines.h"
#include "support/mapped.h"
#include "support/stop.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

using Seen = std::unordered_set<Position, PositionHash>;

constexpr int kBalancedMoves = 6;
constexpr int kCandidatesPerBalanced = 4;
constexpr int kBalanceDepth = 10;

/// A move that would end the game is not chosen; the opening stops early if there is no other.
Position extend_randomly(const Rules& rules, GameRecord& opening, int moves, Random& random) {
  Position position = opening.start;
  for (Moves open = legal_moves(position); opening.opening < moves && open.size() > 0;) {
    const int pit = open.pick(random);
    const Outcome outcome = play(rules, position, pit);
    open = open.without(pit);
    if (outcome.next == Next::kOver) continue;
    opening.moves.push_back(pit);
    ++opening.opening;
    position = outcome.after;
    open = legal_moves(position);
  }
  return position;
}

std::vector<GameRecord> random_openings(const Game& game, int moves, int count, Random random) {
  std::vector<GameRecord> openings;
  Seen seen;
  // So many repeats in a row mean that none is left, or next to none.
  for (int64_t repeats = 0;
       std::ssize(openings) < count && repeats < 1000 + 20 * std::ssize(openings);) {
    throw_if_stopped();
    GameRecord opening;
    opening.start = start_position(game);
    const bool fresh = seen.insert(extend_randomly(game.rules, opening, moves, random)).second;
    if (fresh) openings.push_back(std::move(opening));
    repeats = fresh ? 0 : repeats + 1;
  }
  return openings;
}

/// The most level of several times as many random openings, as judged by minimax.
std::vector<GameRecord> balanced_openings(const Game& game, int count, Random random,
                                          ThreadPool& pool) {
  const std::vector<GameRecord> candidates =
      random_openings(game, kBalancedMoves, kCandidatesPerBalanced * count, random);
  std::vector<double> imbalance(candidates.size());
  pool.run(static_cast<int>(candidates.size()), [&](int i, int /*worker*/) {
    const Position position = replay(game.rules, candidates[i]).back().position;
    imbalance[i] = std::abs(minimax_values(game.rules, position, kBalanceDepth).value.value_or(0));
  });
  std::vector<size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return imbalance[a] < imbalance[b]; });
  order.resize((order.size() + kCandidatesPerBalanced - 1) / kCandidatesPerBalanced);
  std::sort(order.begin(), order.end());
  return mapped(order, [&](size_t index) { return candidates[index]; });
}

}  // namespace

OpeningChoice parse_openings(const std::string& text) {
  OpeningChoice choice;
  const std::string name = lower(trim(text));
  if (name == "start") {
    choice.moves = 0;
  } else if (name == "balanced") {
    choice.kind = OpeningChoice::Kind::kBalanced;
  } else if (name.starts_with("random:")) {
    choice.moves = in_context("random openings",
                              [&] { return parse_int(name.substr(7), 0, kMaxOpeningMoves); });
  } else if (name != "random") {
    if (!path_exists(text)) {
      throw InputError("openings {} are not random:N, balanced, start, or a file that exists",
                       quote(text));
    }
    choice.kind = OpeningChoice::Kind::kFile;
    choice.file = read_data_file(text);
  }
  return choice;
}

std::vector<GameRecord> openings_in(const Rules& rules, const DataFile& file) {
  std::vector<GameRecord> openings;
  Seen seen;
  file.for_each_row([&](std::string_view row) {
    const Position position = position_in_row(rules, row);
    if (position.is_over()) throw InputError("the game is already over in this position");
    if (seen.insert(position).second) openings.emplace_back().start = position;
  });
  return openings;
}

std::vector<GameRecord> make_openings(const Game& game, const OpeningChoice& choice, int count,
                                      uint64_t seed, ThreadPool& pool) {
  if (choice.kind == OpeningChoice::Kind::kRandom)
    return random_openings(game, choice.moves, count, Random(seed));
  if (choice.kind == OpeningChoice::Kind::kBalanced)
    return balanced_openings(game, count, Random(seed), pool);
  std::vector<GameRecord> openings = openings_in(game.rules, choice.file);
  openings.resize(std::min<size_t>(openings.size(), count));
  return openings;
}

}  // namespace kalaha
