#include "evaluation/truth/proof.h"

#include "evaluation/truth/proof_state.h"
#include "support/formats/tensor_file.h"
#include "support/stop.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

/// Danish Kalaha with three stones is a draw.
class Proofs : public testing::Test {
 public:
  /// It is stopped after so many reports of its progress.
  Proof resume(int reports = INT_MAX) {
    GrowingSolver solver(game.rules, resources);
    const auto count = [&](const std::string& /*line*/) { stop_requested = --reports <= 0; };
    Proof proof;
    try {
      keep_in(proof, [&] { return prove(request, solver, pool, count); });
    } catch (const Interrupted&) {
      EXPECT_FALSE(proof.is_finished);
    }
    stop_requested = false;
    return proof;
  }

  std::string stored() const {
    return contents(request.state / "proof.safetensors") + contents(request.state / "facts.bin");
  }

  Scratch here;
  ThreadPool pool{1};  ///< So that each resume ends at the same node every time.
  Game game = game_of("kalaha", 6, 3);
  SolverResources resources = {&pool, uint64_t{64} << 20, 10, {here / "cache"}, shipped_guide};
  ProofRequest request = {start_position(game), 0, false, here / "state"};
};

TEST_F(Proofs, ShortResumesAddUpWhateverTheirTablesAndGuides) {
  Proof proof;
  int resumes = 0;
  for (Headway before = {-36, 36}; !proof.is_finished; before = proof.headway, ++resumes) {
    ASSERT_LT(resumes, 200);
    resources.table_stones = 10 + resumes % 2;
    resources.guide = shipped_guide;
    if (resumes % 3 == 2) resources.guide = [](const Rules& /*rules*/) { return nullptr; };
    proof = resume(1);
    EXPECT_GE(proof.headway.nodes, before.nodes);
    EXPECT_TRUE(before.low <= proof.headway.low && proof.headway.high <= before.high);
    EXPECT_EQ(verdict_of(request, proof).has_value(), proof.is_finished);
  }
  EXPECT_GT(resumes, 3);
  EXPECT_TRUE(verdict_of(request, proof) == true && proof.headway.low == 0);
  EXPECT_GE(proof.analysis.move, 3);
  EXPECT_LT(resume().headway.nodes, proof.headway.nodes + 50'000);
}

THREADED_TEST_F(Proofs, AValueThatTookSeveralResumesIsThatOfOne) {
  request.at_least.reset();
  resources.table_stones = 14;
  EXPECT_FALSE(resume(3).is_finished);
  ThreadPool two(2);
  GrowingSolver solver(game.rules, resources);
  const Proof proof = prove(request, solver, two, ignore_notice);
  EXPECT_TRUE(proof.is_finished && proof.headway.low == 0 && proof.headway.high == 0);
  EXPECT_EQ(proof.analysis.move_values,
            (decltype(Analysis::move_values){-10, -14, -10, 0, 0, 0, std::nullopt}));
}

TEST_F(Proofs, AStopAmongTheMovesKeepsTheBoundsOfTheOneUnderWay) {
  request = {start_position(game_of("kalaha", 6, 2))};
  std::string words;
  for (int reports = 1; !contains(words, "pit 1 is between"); ++reports) {
    const Proof proof = resume(reports);
    ASSERT_FALSE(proof.is_finished);
    words = proven_so_far(proof);
  }
  EXPECT_TRUE(words.starts_with("the value is +4; pit 1 is between -")) << words;
  EXPECT_EQ(proven_so_far(resume()), "the value is +4");
}

TEST_F(Proofs, AStateOfAnotherQuestionIsRefusedAndLeftAlone) {
  resume(2);
  const std::string before = stored();
  const auto expect_refusal = [&](const Game& other, std::optional<int> margin) {
    game = other;
    request = {start_position(game), margin, false, request.state};
    EXPECT_TRUE(refuses([&] { resume(); }, {"another question", "at least +0 from 3,3,3"}));
    EXPECT_TRUE(stored() == before);
  };
  expect_refusal(game, 2);
  expect_refusal(game, std::nullopt);
  expect_refusal(game_of("kalah", 6, 3), 0);
  expect_refusal(game_of("kalaha", 6, 2), 0);
}

TEST_F(Proofs, AnyDamageIsRefusedButWhatAKillLeavesIsNot) {
  resume(4);
  Random random(1);
  for (const std::string name : {"state/proof.safetensors", "state/facts.bin"}) {
    const std::string good = contents(here / name);
    ASSERT_GT(good.size(), 2 * sizeof(Fact));
    for (int trial = 0; trial < 100; ++trial) {
      std::string bad = good;
      const int place = random.below(int(good.size()));
      bad[place] = char(bad[place] ^ 1 << random.below(8));
      here.write(name, trial % 4 == 0 ? good.substr(0, place) : bad);
      const std::string before = stored();
      ASSERT_TRUE(refuses([&] { resume(); }, {name})) << place;
      ASSERT_TRUE(stored() == before);
    }
    remove(here / name);
    EXPECT_TRUE(refuses([&] { resume(); }, {Path(name).filename()}));
    here.write(name, good);
  }
  append_to_file(request.state / "facts.bin", "half of a fact");
  EXPECT_FALSE(resume(1).is_finished);
  EXPECT_EQ(verdict_of(request, resume()), true);
}

TEST_F(Proofs, AFolderThatIsInUseOrHoldsOtherFilesIsRefused) {
  {
    const ProofState other(request.state, game.rules, "", {});
    EXPECT_TRUE(refuses([&] { resume(); }, {"another process"}));
  }
  request.state = here.write("notes.txt", "mine");
  EXPECT_TRUE(refuses([&] { resume(); }, {"is a file"}));
  request.state = here.path();
  EXPECT_TRUE(refuses([&] { resume(); }, {"holds other files"}));
  EXPECT_EQ(contents(here / "notes.txt"), "mine");
}

TEST_F(Proofs, TheGuidesLessonsAreKeptForTheSameNetworkAndTableOnly) {
  const auto solver_with = [&](int table) {
    resources.table_stones = table;
    return make_solver(game.rules, game.total_stones(), resources);
  };
  const std::vector<float> weights(CostModel::weight_count(), 0.25F);
  const auto first = solver_with(8);
  first->guide()->restore({1234, std::make_shared<CostModel>(weights)});
  ProofState(request.state, game.rules, "", {}).save({}, *first);
  for (const int table : {8, 9}) {
    const auto later = solver_with(table);
    ProofState(request.state, game.rules, "", {}).restore(*later);
    const Guide::Lessons lessons = later->guide()->lessons();
    EXPECT_EQ(lessons.positions, table == 8 ? 1234U : 0U);
    EXPECT_EQ(std::ranges::equal(lessons.costs->weights(), weights), table == 8);
  }
}

TEST_F(Proofs, AStateOfTheFirstFormatGoesOn) {
  std::filesystem::copy(source_file("tests/data/format-1/proof"), request.state);
  const uint64_t earlier = std::stoull(
      parse_tensor_file(contents(request.state / "proof.safetensors"), {"kalaha-proof", 1})
          .text("nodes"));
  const Proof proof = resume();
  EXPECT_TRUE(verdict_of(request, proof) == true && proof.headway.nodes > earlier);
  request.state.clear();
  EXPECT_LT(proof.headway.nodes - earlier, resume().headway.nodes);
}

}  // namespace
}  // namespace kalaha
