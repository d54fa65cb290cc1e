// What a key says of when it counts is held to what self-play does with it.
#include "agents/search/searches.h"
#include "support/text/text.h"
#include "tests/helpers.h"
#include "training/run_state.h"

namespace kalaha {
namespace {

using Assignments = std::vector<std::string>;

std::string samples_with(const Config& config) {
  static const auto network = integer_network(noisy_model({}, {16, 1}));
  Shard shard = {untrained_state(config).games};
  play_shard(config, {}, *make_search({network, config.selfplay.search}),
             config.selfplay.moves_per_round, shard);
  std::string bytes;
  for (const FinishedGame& game : shard.finished) {
    for (const auto& [position, policy, value] : game.samples)
      bytes += fmt::format("{} {} {};", position.hash(), bytes_of(policy), value);
  }
  return bytes;
}

TEST(Keys, OneIsCalledUnreadExactlyWhereSelfPlayDoesNotDependOnIt) {
  const Assignments recipes = {"search=tuned",        "search=gumbel", "search=puct",
                               "search=one-ply",      "without=slope", "without=best",
                               "value_target=result", "without=flat"};
  const Assignments changes = {
      "simulations=40",          "considered_moves=2",  "logits_per_stone=9",  "backup=mean",
      "without=slope+best+flat", "c_visit=1",           "c_scale=5",           "c_puct=9",
      "dirichlet_alpha=0.05",    "dirichlet_share=0.9", "temperature_moves=0", "lambda=0.1"};
  for (const std::string& recipe : recipes) {
    const Config config = parse_config("", "",
                                       {"network.width=16", "selfplay.parallel_games=4",
                                        "selfplay.moves_per_round=80", "selfplay." + recipe});
    const SettingList unread = unread_keys(config);
    const std::string samples = samples_with(config);
    for (const std::string& change : changes) {
      const std::string key = "selfplay." + split_assignment(change).key;
      EXPECT_EQ(samples_with(amend_config(config, "", "", {"selfplay." + change})) == samples,
                std::ranges::count(unread, key, &SettingList::value_type::first) > 0)
          << change << " with " << recipe;
    }
  }
}

}  // namespace
}  // namespace kalaha
