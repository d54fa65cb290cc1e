#include "evaluation/matches/match.h"

#include <unordered_set>

#include "evaluation/config/tournament_plan.h"
#include "evaluation/matches/openings.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

struct KeptMatch : Match {
  std::vector<GameRecord> games;
};

std::vector<KeptMatch> hold(const std::vector<std::string>& names, const std::string& openings,
                            MatchSettings settings, int threads = 2) {
  std::vector<Player> players;
  players.reserve(names.size());
  for (const std::string& name : names) players.push_back(player_named(name));
  ThreadPool pool(threads);
  std::map<size_t, std::vector<GameRecord>> games;
  settings.keep = [&](size_t pairing, std::span<const GamePair> pairs) {
    for (const GamePair& pair : pairs)
      std::ranges::copy(pair.games, std::back_inserter(games[pairing]));
  };
  std::vector<KeptMatch> matches;
  for (const Match& match : play_matches(
           {}, players, all_against_all(int(names.size())),
           make_openings({}, parse_openings(openings), settings.pairs, settings.seed, pool),
           settings, pool)) {
    matches.push_back({match, games[matches.size()]});
  }
  return matches;
}

THREADED_TEST(Match, EachDistinctOpeningIsPlayedFromBothSeats) {
  const KeptMatch match = hold({"greedy:name=a", "greedy:name=b"}, "random:4", {500})[0];
  EXPECT_EQ(match.results.counts, (std::array<int64_t, 5>{0, 0, 500, 0, 0}));
  std::unordered_set<Position, PositionHash> openings;
  for (size_t i = 0; i < match.games.size(); i += 2) {
    ASSERT_EQ(match.games[i].moves, match.games[i + 1].moves);
    ASSERT_TRUE(match.games[i].players[0] == "a" && match.games[i + 1].players[0] == "b");
    openings.insert(replay({}, match.games[i])[4].position);
  }
  EXPECT_EQ(openings.size(), 500U);
}

THREADED_TEST(Match, DeterministicPlayersNeverRepeatAGame) {
  EXPECT_EQ(hold({"greedy", "minimax:2"}, "random:1", {50})[0].tally().games(), 12);
  EXPECT_EQ(hold({"greedy", "random"}, "start", {50})[0].tally().games(), 100);
}

THREADED_TEST(Match, TheSeedDecidesTheGamesAndTheThreadCountDoesNot) {
  const auto games = [](uint64_t seed, int threads) {
    std::string text;
    for (const KeptMatch& match :
         hold({"random", "mcts:20", "pretrained:4"}, "random:3", {40, seed}, threads))
      text += format_games({}, match.games);
    return text;
  };
  EXPECT_TRUE(games(5, 1) == games(5, 3));
  EXPECT_FALSE(games(5, 1) == games(6, 1));
}

THREADED_TEST(Match, TheSequentialTestStopsAtTheSamePairOnAnyThreads) {
  const MatchSettings settings = {900, 1, Sprt()};
  const KeptMatch match = hold({"minimax:4", "greedy"}, "random:4", settings, 1)[0];
  EXPECT_EQ(Sprt().verdict(match.results), Verdict::kStronger);
  EXPECT_LT(match.results.pairs(), 100);
  EXPECT_EQ(hold({"minimax:4", "greedy"}, "random:4", settings, 3)[0].half_points,
            match.half_points);
}

THREADED_TEST(Openings, BalancedOnesAreMoreLevelThanRandomOnes) {
  const auto imbalance = [](const std::string& kind) {
    ThreadPool pool(2);
    Random random;
    double sum = 0;
    for (const GameRecord& opening : make_openings({}, parse_openings(kind), 12, 1, pool)) {
      sum += std::abs(player_named("pretrained")
                          .make()
                          ->analyze(replay({}, opening).back().position, random)
                          .value.value_or(0));
    }
    return sum;
  };
  EXPECT_LT(imbalance("balanced"), 0.7 * imbalance("random:6"));
}

THREADED_TEST(OutsideProgram, ACrashAnIllegalMoveOrATimeOutForfeitsOnlyThatGame) {
  const Scratch folder;
  for (const auto& [body, reason] : std::vector<std::pair<std::string, std::string>>{
           {"exit 3", "crashed or exited"},
           {"while read -r x; do echo 9; done", "made the illegal move '9'"},
           {"sleep 100", "timed out"}}) {
    const std::string bot = "exec:" + folder.script("a bot; $x", body).string() + ",time=20ms";
    const auto matches = hold({bot, "greedy", "random"}, "start", {1});
    EXPECT_EQ(matches[0].tally().losses, 2);
    ASSERT_EQ(matches[0].conduct[0].faults.size(), 1U);
    EXPECT_EQ(matches[0].forfeits(), 2);
    EXPECT_TRUE(contains(matches[0].conduct[0].faults.begin()->second.first, reason));
    EXPECT_TRUE(replay({}, matches[2].games[0]).back().position.is_over());
  }
}

THREADED_TEST(OutsideProgram, TheExampleInTheDocsPlaysWholeGames) {
  const KeptMatch match =
      hold({"exec:" + source_file("docs/example-bot.sh").string() + ":time=30s", "random"},
           "random:2", {4})[0];
  EXPECT_EQ(match.forfeits(), 0);
  EXPECT_GT(match.conduct[0].moves, 40);
}

TEST(TournamentFile, TheShippedOneIsValidAndMistakesAreAllReported) {
  const TournamentPlan plan =
      parse_tournament(contents(source_file("configs/tournament.yaml")), "t");
  EXPECT_GE(entrants_of(plan, [](const Path& /*run*/) { return std::vector<Path>(); }).size(), 3U);
  EXPECT_TRUE(refuses(
      [] { parse_tournament("agents: [greedy, minmax]\ngame: {pits: 9}\ngams: 1,000\n", "t"); },
      {"t:1: agents", "t:2: game.pits", "t:3", "nearest is game"}));
  EXPECT_EQ(parse_tournament("agents: [minimax:3,name=x, greedy]", "t").agents,
            (std::vector<std::string>{"minimax:3,name=x", "greedy"}));
}

}  // namespace
}  // namespace kalaha
