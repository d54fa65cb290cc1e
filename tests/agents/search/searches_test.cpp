// What holds for every search, a newly added one too.
#include <numeric>

#include "agents/search/search_tree.h"
#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

class EverySearch : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, EverySearch, testing::ValuesIn(search_names()), [](const auto& test) {
  return join({test.param.substr(0, test.param.find('-')), std::to_string(test.index)}, "_");
});

TEST_P(EverySearch, GivesLegalMovesAndAPolicyOverThemOnAnyBoard) {
  for (const Game& game : {Game(), game_of("kalah", 1, 3), game_of("kalaha", 7, 12)}) {
    for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
      const auto network = integer_network(noisy_model(game, {16, 1, kind}));
      for (const int simulations : {0, 1, 23}) {
        const auto search = make_search({network, {simulations, GetParam()}});
        Random random(1);
        for (const Position position : random_positions(game, 40)) {
          const SearchResult result = result_at(*search, {position, &random});
          const Moves moves = legal_moves(position);
          ASSERT_TRUE(moves.contains(result.move) && moves.contains(result.best_move));
          ASSERT_TRUE(std::isfinite(result.value));
          ASSERT_NEAR(std::accumulate(result.policy.begin(), result.policy.end(), 0.0), 1, 1e-5);
          for (int pit = 0; pit < kMaxPits; ++pit)
            ASSERT_TRUE(moves.contains(pit) ||
                        (result.policy[pit] == 0 && result.visits[pit] == 0));
        }
      }
    }
  }
}

TEST_P(EverySearch, AnswersARootAloneAsInABatchAndCallsTheNetworkOnceAStep) {
  const std::vector<Position> positions = random_positions({}, 50);
  std::vector<Random> streams(positions.size(), Random(3));
  std::vector<Root> roots;
  roots.reserve(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) roots.push_back({positions[i], &streams[i]});
  std::vector<SearchResult> together(roots.size());
  const auto network = std::make_shared<ToyNetwork>();
  const auto search = make_search({network, {20, GetParam()}});
  search->search(roots, together);
  EXPECT_LE(network->batches, 21);
  for (size_t i = 0; i < roots.size(); ++i) {
    Random random(3);
    ASSERT_EQ(result_at(*search, {positions[i], &random}), together[i]);
  }
}

TEST_P(EverySearch, ExpectsALineThatCanBePlayed) {
  const auto search = make_search(toy({100, GetParam()}));
  for (Position position : random_positions({}, 50)) {
    const int move = result_at(*search, {position}).move;
    const std::vector<int> line = search->line(0, move);
    ASSERT_EQ(line.at(0), move);
    for (const int pit : line) {
      ASSERT_TRUE(legal_moves(position).contains(pit));
      position = play(Rules(), position, pit).after;
    }
  }
}

TEST_P(EverySearch, ShowsATreeOfItsOwnRootWhoseBranchesLeadWhereTheMovesDo) {
  const std::vector<Position> positions = random_positions({}, 30);
  std::vector<Root> roots(positions.size());
  std::ranges::transform(positions, roots.begin(),
                         [](Position position) { return Root{position}; });
  std::vector<SearchResult> results(roots.size());
  const auto search = make_search(toy({60, GetParam()}));
  search->search(roots, results);
  for (int root = 0; root < std::ssize(roots); ++root) {
    const SearchTree tree = search->tree(root);
    if (tree.nodes.empty()) return;  // It keeps none.
    ASSERT_TRUE(tree.nodes[0].position == positions[root] && tree.nodes.size() <= 61);
    for (const int pit : legal_moves(positions[root]))
      ASSERT_EQ(tree.nodes[0].branches[pit].visits, results[root].visits[pit]);
    for (const SearchTree::Node& node : tree.nodes) {
      for (const int pit : legal_moves(node.position)) {
        const Outcome outcome = tree.skips_forced_moves
                                    ? play_until_a_choice({}, node.position, pit)
                                    : play({}, node.position, pit);
        const int child = node.branches[pit].child;
        ASSERT_TRUE(child == 0 || tree.nodes.at(child).position == outcome.after);
      }
    }
  }
}

TEST(Searches, AnUnknownNameIsRefusedWithTheKnownOnes) {
  EXPECT_TRUE(refuses([] { make_search(toy({1, "pcut"})); }, {"'pcut'", "puct", "one-ply"}));
}

}  // namespace
}  // namespace kalaha
