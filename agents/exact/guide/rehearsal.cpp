#include "agents/exact/guide/rehearsal.h"

namespace kalaha {
namespace {

constexpr float kLambda = 0.9F;
/// A line follows a move in proportion to its share of the nodes, flattened by this power.
constexpr float kFlattening = 0.8F;
/// How often it tries a move that the search would not reach, so that no forecast stays untested.
constexpr float kExploration = 0.1F;
constexpr float kLearningRate = 0.007F;
/// How often each sample is learned from, on average.
constexpr uint64_t kReuse = 2;
constexpr int kWalkers = 8;
constexpr size_t kPositionsPerWalker = 1024;

struct NoMemory {
  struct Key {};
  static Key key(Position /*position*/, int /*stones*/) { return {}; }
  static void prefetch(Key /*key*/) {}
  static Bounds find(Key /*key*/, int stones) { return {-stones, stones}; }
};

/// One position of a line, in nodes.
struct Fork {
  float others = 1;  ///< Its own node, and the moves that were not followed.
  float chance = 0;  ///< That the search reaches the move that was.
  float forecast = 0;
};

/// Follows one line from `claim` until it is settled, and adds a sample for each position on it.
///
/// A claim costs one node, and each move's cost times the chance that the moves before it fail.
/// Forecasts stand for the moves that are not followed, and the one that is gets a mix of its
/// forecast and of what the line showed: TD(λ), as in training, with nodes in place of stones.
void walk_proof(const EndgameTable& table, MoveOrderer& orderer, Claim claim, Random& random,
                std::vector<CostSample>& samples) {
  std::vector<Fork> forks;
  for (float spare = orderer.spare_of(claim);;) {
    samples.push_back({CostModel::inputs_of(claim, spare, table.stones()), 0});
    Fork& fork = forks.emplace_back();
    Expansion moves(table, NoMemory(), claim);
    if (moves.holds() || moves.open().empty()) break;
    orderer.rank(moves.open(), 0);

    const bool explores = random.chance(kExploration);
    const float taste = spare > 0 ? 0.5F / kPriorityPerMerit : 0;
    const OpenMove* followed = nullptr;
    float best_draw = 0;
    for (float log_reach = 0; const OpenMove* move = moves.next();
         log_reach += log_chance(-move->spare)) {
      const float liking =
          explores ? taste * float(move->priority) : log_reach + kFlattening * move->cost;
      const float draw = liking + random.gumbel();
      if (followed != nullptr && draw <= best_draw) {
        fork.others += std::exp(log_reach + move->cost);
        continue;
      }
      fork = {fork.others + fork.chance * std::exp(fork.forecast), std::exp(log_reach), move->cost};
      followed = move;
      best_draw = draw;
    }
    claim = followed->claim;
    spare = back_up(0.0F, followed->next, followed->spare);
  }
  float cost = 0;
  auto sample = samples.rbegin();
  for (auto fork = forks.rbegin(); fork != forks.rend(); ++fork, ++sample) {
    cost =
        std::log(fork->others + fork->chance * std::exp(std::lerp(fork->forecast, cost, kLambda)));
    sample->cost = cost;
  }
}

}  // namespace

void rehearse(const Rehearsal& plan, std::shared_ptr<const CostModel> model, uint64_t done,
              ThreadPool& pool,
              const std::function<void(std::shared_ptr<const CostModel>, uint64_t)>& publish) {
  constexpr uint64_t kRound = kWalkers * kPositionsPerWalker;
  const uint64_t length = plan.end - plan.first;
  const size_t room =
      std::max(kRound, std::min<uint64_t>(length / 4, plan.memory / sizeof(CostSample)));
  std::vector<CostSample> replay;
  replay.reserve(room);
  size_t added = 0;
  CostLearner learner(*model, Random(done));
  std::vector<std::unique_ptr<MoveOrderer>> orderers(pool.size());
  std::array<std::vector<CostSample>, kWalkers> fresh;

  const auto learn = [&] {
    const float left = float(plan.end - done) / float(length);
    for (uint64_t i = 0; i < kReuse * kRound / CostLearner::kBatch && !replay.empty(); ++i)
      learner.step(replay, kLearningRate * std::max(left, 0.02F));
  };
  const auto walk = [&](int walker, std::unique_ptr<MoveOrderer>& orderer) {
    if (!orderer) orderer = std::make_unique<MoveOrderer>(plan.network, plan.table, 0);
    orderer->brief(model, 0);
    Random random(done, {uint64_t(walker)});
    for (fresh[walker].clear(); fresh[walker].size() < kPositionsPerWalker;) {
      const Claim claim = plan.claims[random.below(int(plan.claims.size()))];
      walk_proof(plan.table, *orderer, claim, random, fresh[walker]);
    }
  };
  while (done < plan.end) {
    throw_if_stopped();
    pool.run(1 + kWalkers,
             [&](int task, int worker) { task == 0 ? learn() : walk(task - 1, orderers[worker]); });
    if (!replay.empty()) model = std::make_shared<CostModel>(learner.model());
    for (const std::vector<CostSample>& samples : fresh) {
      for (const CostSample& sample : samples)
        (replay.size() < room ? replay.emplace_back() : replay[added++ % room]) = sample;
    }
    done = std::min(done + kRound, plan.end);
    publish(model, done);
  }
}

}  // namespace kalaha
