#include "training/cluster/sharing.h"

#include <algorithm>

#include "support/mapped.h"
#include "support/text/text.h"
#include "training/storage/checkpoint.h"

namespace kalaha {

// Each ring filled at an even pace, so a sample's place in its own gives its age.
std::vector<Sample> samples_by_age(const RunState& whole) {
  std::vector<std::pair<double, const Sample*>> aged;
  const auto add = [&](const Replay& replay) {
    const std::span<const Sample> ring = replay.samples();
    for (int64_t i = 0, size = std::ssize(ring); i < size; ++i)
      aged.emplace_back(double(i) / double(size), &ring[(replay.added() + i) % size]);
  };
  add(whole.replay);
  for (const Share& share : whole.other_shares) add(share.replay);
  std::stable_sort(aged.begin(), aged.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  return mapped(aged, [](const auto& entry) { return *entry.second; });
}

void check_divisible(const Config& config, int ranks) {
  for (const auto& [key, total] :
       {std::pair<const char*, int64_t>{"selfplay.parallel_games", config.selfplay.parallel_games},
        {"learner.batch_size", config.learner.batch_size},
        {"learner.window", config.learner.window}}) {
    if (total < ranks)
      throw InputError("{} is {}, which is too few for {} ranks to share", key, total, ranks);
  }
}

void regroup(RunState& whole, int ranks) {
  if (std::ssize(whole.other_shares) + 1 == ranks) return;
  std::vector<GameInFlight> games = std::move(whole.games);
  for (const Share& share : whole.other_shares)
    games.insert(games.end(), share.games.begin(), share.games.end());

  std::vector<Share> shares;
  auto next = games.begin();
  for (int rank = 0; rank < ranks; ++rank) {
    const auto end = next + share_of(std::ssize(games), rank, ranks);
    shares.push_back({Replay(share_of(whole.config.learner.window, rank, ranks)), {next, end}});
    next = end;
  }
  size_t dealt = 0;
  for (const Sample& sample : samples_by_age(whole))
    shares[dealt++ % shares.size()].replay.add(sample);
  whole.replay = std::move(shares[0].replay);
  whole.games = std::move(shares[0].games);
  shares.erase(shares.begin());
  whole.other_shares = std::move(shares);
}

void deal_out(RunState& state, Cluster& cluster) {
  regroup(state, cluster.ranks());
  std::vector<std::string> states = {""};
  for (Share& share : std::exchange(state.other_shares, {})) {
    states.push_back(pack_state({state.config, state.progress, state.learner,
                                 std::move(share.replay), std::move(share.games), state.starts}));
  }
  cluster.scatter(std::vector(states.size(), serialize(state.learner.model)));
  cluster.scatter(states);
}

RunState receive_share(Cluster& cluster) {
  Model model = parse_model(cluster.scatter({}));
  return unpack_state(cluster.scatter({}), std::move(model));
}

std::vector<Share> gather_shares(const RunState& state, Cluster& cluster) {
  std::vector<std::string> states = cluster.gather(cluster.is_first() ? "" : pack_state(state));
  std::vector<Share> shares;
  for (size_t rank = 1; rank < states.size(); ++rank) {
    RunState other = unpack_state(std::exchange(states[rank], {}), state.learner.model);
    shares.push_back({std::move(other.replay), std::move(other.games)});
  }
  return shares;
}

void check_ranks_agree(const std::string& settings, Cluster& cluster) {
  const std::vector<std::string> all = cluster.gather(settings);
  const std::vector<std::string_view> own = words(settings, "\n");
  for (size_t rank = 1; rank < all.size(); ++rank) {
    const std::vector<std::string_view> theirs = words(all[rank], "\n");
    const auto [here, there] = std::mismatch(own.begin(), own.end(), theirs.begin(), theirs.end());
    if (there == theirs.end()) continue;
    throw InputError("the ranks differ: rank {} has {}, and rank 0 has {}", rank, quote(*there),
                     here == own.end() ? "no such setting" : quote(*here));
  }
}

}  // namespace kalaha
