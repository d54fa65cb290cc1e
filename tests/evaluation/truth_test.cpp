#include "agents/network_agent.h"
#include "evaluation/truth/certify.h"
#include "evaluation/truth/review.h"
#include "evaluation/truth/suite_generator.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

class Truth : public testing::Test {
 public:
  std::shared_ptr<Solver> solver(const Game& game) {
    return make_solver(game.rules, game.total_stones(), {&pool, 1 << 24, {}, {}});
  }

  /// Replays the certificate's line, checks that the agent really plays it, and returns its result.
  static int result_of_line(const Game& game, const Player& player, int seat,
                            const GameRecord& line) {
    const std::vector<GameState> states = replay(game.rules, line);
    Random random;
    for (size_t ply = 0; ply < line.moves.size(); ++ply) {
      if (states[ply].seat == seat)
        EXPECT_EQ(player.make()->move_in(states[ply].position, random), line.moves[ply]);
    }
    EXPECT_TRUE(states.back().position.is_over());
    return result_of(states.back().seen_by(seat).store_lead());
  }

  ThreadPool pool{2};
};

int worst_by_brute_force(const Rules& rules, Agent& agent, int seat, const GameState& state) {
  if (state.position.is_over()) return result_of(state.seen_by(seat).store_lead());
  Random random;
  int worst = 1;
  for (const int pit : state.seat == seat ? Moves(1U << agent.move_in(state.position, random))
                                          : legal_moves(state.position)) {
    GameState next = state;
    next.play(rules, pit);
    worst = std::min(worst, worst_by_brute_force(rules, agent, seat, next));
  }
  return worst;
}

SLOW_TEST_F(Truth, PerfectPlayIsCertifiedAtEachSmallGamesKnownOutcomeFromBothSeats) {
  for (const auto& row : data_rows("boards.tsv")) {
    if (row[4] == "-") continue;
    const Game game = game_of(row[0], std::stoi(row[1]), std::stoi(row[2]));
    const Player perfect = player_named("perfect", game);
    for (const int seat : {0, 1}) {
      const Certificate certificate = certify(game, perfect, {seat}, pool);
      const int known = result_of(std::stoi(row[4])) * (seat == 0 ? 1 : -1);
      ASSERT_EQ(certificate.worst, known) << to_string(game);
      ASSERT_EQ(result_of_line(game, perfect, seat, certificate.line), known);
    }
  }
}

THREADED_TEST_F(Truth, ACertificateAgreesWithTryingEveryGameWithOrWithoutATable) {
  for (const Switches switches : all_switches()) {
    const Game game = {Rules(switches, 3), 3};
    const auto table = std::make_shared<EndgameTable>(game.rules, 14, pool, TableSource());
    for (const Player& player :
         {player_named("minimax:5", game),
          network_player("", {integer_network(noisy_model(game, {16, 1})), {8}, table})}) {
      for (const int seat : {0, 1}) {
        const Certificate certificate = certify(game, player, {seat}, pool);
        ASSERT_EQ(certificate.worst,
                  worst_by_brute_force(game.rules, *player.make(), seat, {start_position(game)}));
        ASSERT_EQ(certificate.worst, result_of_line(game, player, seat, certificate.line));
      }
    }
  }
}

THREADED_TEST_F(Truth, TheLineAgainstMinimaxReallyBeatsIt) {
  const Player minimax = player_named("minimax:4");
  for (const int seat : {0, 1})
    EXPECT_EQ(result_of_line({}, minimax, seat, certify({}, minimax, {seat}, pool).line), -1);
}

THREADED_TEST_F(Truth, ABudgetThatRunsOutGivesUnknown) {
  const Game game = game_of("kalaha", 4, 3);
  const Player perfect = player_named("perfect", game);
  const Certificate no_memory = certify(game, perfect, {0, 2000}, pool);
  Certificate no_time = {.worst = 1, .exhausted = "", .line = {}, .failures = {}};
  EXPECT_FALSE(within(Deadline(1e-9),
                      [&] { keep_in(no_time, [&] { return certify(game, perfect, {}, pool); }); }));
  EXPECT_TRUE(!no_memory.worst && no_memory.exhausted == "memory");
  EXPECT_FALSE(certify(game, perfect, {0, 0}, pool).worst);
  EXPECT_TRUE(!no_time.worst && no_time.open == 1);
}

SLOW_TEST_F(Truth, TheShippedModelsAreStrongInEitherPrecision) {
  for (const std::string rules : {"kalaha", "kalah"}) {
    const Game game = game_of(rules);
    const Suite suite = tenth_of_reference(game);
    const auto blunders = [&](const std::string& keys) {
      return score_suite(suite, player_named("pretrained:" + keys, game), 1, pool)
          .total.blunder_rate();
    };
    EXPECT_LT(blunders("0"), 0.08);
    EXPECT_LT(blunders("0,precision=float"), 0.08);
    EXPECT_LT(blunders("64"), 0.025);
  }
}

THREADED_TEST_F(Truth, AnAgentThatVariesIsNotCertified) {
  for (const char* name : {"random", "mcts:5", "minimax:time=1ms", "pretrained:level=2"}) {
    EXPECT_TRUE(refuses([&] { certify({}, player_named(name), {}, pool); }, {"not a function"}))
        << name;
  }
}

THREADED_TEST_F(Truth, TheAgentBlundersInEveryMistakeThatIsWrittenOut) {
  const Game game = game_of("kalaha", 4, 3);
  const Player greedy = player_named("greedy", game);
  const Certificate certificate = certify(game, greedy, {.failures_wanted = 100}, pool);
  GrowingSolver growing(game.rules, {&pool, 1 << 24, {}, {}}, game.total_stones());
  const Suite mistakes = find_mistakes(certificate.failures, 0, growing, pool);
  ASSERT_FALSE(mistakes.empty());
  EXPECT_EQ(score_suite(mistakes, greedy, 1, pool).total.blunder_rate(), 1);
}

THREADED_TEST_F(Truth, AGeneratedSuiteHasThirdsOfPositionsThatMatterOnAnyThreads) {
  const Game game = game_of("kalah", 4, 3);
  const Phase range = suite_range(game, kDefaultSuiteDifficulty);
  const Suite suite = generate_suite(game, range, 60, 1, *solver(game), pool, ignore_notice);
  ThreadPool alone(1);
  EXPECT_EQ(format_suite(
                game, generate_suite(game, range, 60, 1, *solver(game), alone, ignore_notice), ""),
            format_suite(game, suite, ""));
  for (const SolvedPosition& solved : suite) {
    bool matters = false;
    for (const int pit : legal_moves(solved.position)) matters = matters || solved.is_blunder(pit);
    EXPECT_TRUE(matters);
  }
  const SuiteScore score = score_suite(suite, player_named("perfect", game), 1, pool);
  EXPECT_TRUE(score.total.positions == 60 && score.total.blunders == 0 && score.total.stones == 0);
  for (const auto& phase : score.by_phase) EXPECT_NEAR(phase.second.positions, 20, 5);
  EXPECT_TRUE(generate_suite(game_of("kalah", 1, 3), {1, 5}, 9, 1, *solver(game_of("kalah", 1, 3)),
                             pool, ignore_notice)
                  .empty());
}

TEST_F(Truth, AQuickSuiteIsRepeatableAndShrinksForAGameThatIsSlowToSolve) {
  ThreadPool alone(1);
  const Game slow = game_of("kalaha", 7, 12);
  const Suite suite = generate_quick_suite(slow, 60, pool);
  EXPECT_TRUE(!suite.empty() && suite.size() < 50) << suite.size();
  EXPECT_EQ(format_suite(slow, generate_quick_suite(slow, 60, alone), ""),
            format_suite(slow, suite, ""));
  EXPECT_EQ(generate_quick_suite(game_of("kalah"), 60, pool).size(), 60U);
}

THREADED_TEST_F(Truth, AReviewsCostsExplainTheResultAndItsTurn) {
  const Game game = game_of("kalaha", 4, 3);
  const GameRecord line = certify(game, player_named("greedy", game), {}, pool).line;
  GrowingSolver growing(game.rules, {&pool, 1 << 24, {}, {}}, game.total_stones());
  const Review moves = review_games({&line, 1}, growing, 0, pool, ignore_notice).at(0);
  int margin = 4;  // The known value of this game.
  for (const ReviewedMove& move : moves) {
    EXPECT_TRUE(move.exact && move.cost() >= 0);
    margin += move.before.seat == 0 ? -move.cost() : move.cost();
  }
  EXPECT_EQ(margin, replay(game.rules, line).back().seen_by(0).store_lead());
  const ReviewedMove& turn = moves.at(turning_point(moves).ply.value_or(moves.size()));
  EXPECT_TRUE(turn.before.seat == 0 && turn.value < 0 && turn.best_value >= 0);
}

SLOW_TEST_F(Truth, WhatAReviewThatIsCutShortCallsProvenOrExactIsSo) {
  const Game game = game_of("kalaha", 6, 3);
  std::vector<GameRecord> records(12);
  Random random(1);
  const auto player = player_named("minimax:4", game).make();
  for (GameRecord& record : records) {
    record.start = start_position(game);
    for (GameState state = {record.start}; !state.position.is_over();
         state.play(game.rules, record.moves.back())) {
      record.moves.push_back(record.moves.size() < 4 ? legal_moves(state.position).pick(random)
                                                     : player->move_in(state.position, random));
    }
  }
  GrowingSolver growing(game.rules, {&pool, 1 << 26, {}, {}}, game.total_stones());
  const std::vector<Review> whole = review_games(records, growing, 0, pool, ignore_notice);
  int only_proven = 0;
  for (const int steps : {20, 60, 100}) {
    std::vector<Review> cut;
    int left = steps;
    const Notify stop = [&](const std::string& /*line*/) { stop_requested = --left < 0; };
    EXPECT_THROW(keep_in(cut, [&] { return review_games(records, growing, 0, pool, stop); }),
                 Interrupted);
    stop_requested = false;
    for (size_t i = 0; i < cut.size(); ++i) {
      for (size_t ply = 0; ply < cut[i].size(); ++ply) {
        const ReviewedMove& move = cut[i][ply];
        const ReviewedMove& truth = whole[i][ply];
        only_proven += int(move.proven && !move.exact);
        EXPECT_TRUE(!move.exact ||
                    (move.value == truth.value && move.best_value == truth.best_value));
        EXPECT_TRUE(!move.proven || (result_of(move.value) == result_of(truth.value) &&
                                     result_of(move.best_value) == result_of(truth.best_value)));
      }
      const TurningPoint turn = turning_point(cut[i]);
      EXPECT_TRUE(!turn.is_known || turn.ply == turning_point(whole[i]).ply);
    }
  }
  EXPECT_GT(only_proven, 50);
}

}  // namespace
}  // namespace kalaha
