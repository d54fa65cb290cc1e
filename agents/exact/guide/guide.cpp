#include "agents/exact/guide/guide.h"

#include "agents/exact/guide/rehearsal.h"

namespace kalaha {
namespace {

/// The first rehearsal takes about as long as the nodes before it did. Each later one is three
/// times as long.
constexpr uint64_t kFirstNodes = 8'000'000;
constexpr uint64_t kFirstPositions = 600'000;
constexpr int kStages = 5;

/// The stretch of the course that is due by `nodes`. It ends, since each rehearsal may change the
/// solver's mind about a move that it has half proven.
std::pair<uint64_t, uint64_t> stretch_due(uint64_t nodes) {
  uint64_t first = 0;
  uint64_t end = 0;
  for (int stage = 0; stage < kStages && nodes >= kFirstNodes << 2 * stage; ++stage)
    first = std::exchange(end, 3 * end + kFirstPositions);
  return {first, end};
}

}  // namespace

Guide::Guide(std::shared_ptr<const Network> network, const EndgameTable& table, uint64_t memory,
             int threads)
    : network_(std::move(network)), table_(table), memory_(memory), threads_(threads) {}

Guide::BorrowedOrderer Guide::lend_orderer() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty())
    idle_.push_back(
        std::make_unique<MoveOrderer>(network_, table_, memory_ * 7 / 8 / uint64_t(threads_)));
  BorrowedOrderer orderer(idle_.back().release(), [this](MoveOrderer* back) {
    const std::scoped_lock on_return(mutex_);
    idle_.emplace_back(back);
  });
  idle_.pop_back();
  // A forecast may be far too high, so the look-ahead grows only with the work that was needed.
  orderer->brief(lessons_.costs, std::log(float(lessons_.positions * 150 + 400'000)));
  return orderer;
}

bool Guide::take_rehearsal(uint64_t nodes) {
  const std::scoped_lock lock(mutex_);
  return lessons_.positions < stretch_due(nodes).second && !std::exchange(is_rehearsing_, true);
}

void Guide::rehearse(uint64_t nodes, Claim claim, ThreadPool& pool,
                     const std::function<void()>& poll) {
  const auto [first, end] = stretch_due(nodes);
  note(claim);
  std::unique_lock lock(mutex_);
  const Lessons start = lessons_;
  const Rehearsal plan = {network_, table_, noted_, memory_ / 8, std::min(first, start.positions),
                          end};
  lock.unlock();
  const auto publish = [&](std::shared_ptr<const CostModel> costs, uint64_t positions) {
    restore({positions, std::move(costs)});
    poll();
  };
  const Finally give_back([&] {
    lock.lock();
    is_rehearsing_ = false;
  });
  kalaha::rehearse(plan, start.costs, start.positions, pool, publish);
}

void Guide::note(Claim claim) {
  constexpr size_t kMostNoted = 256;
  const std::scoped_lock lock(mutex_);
  (noted_.size() < kMostNoted ? noted_.emplace_back() : noted_[notes_++ % kMostNoted]) = claim;
}

std::string Guide::fingerprint() const {
  const Position start = start_position({table_.rules()});
  Prediction prediction;
  network_->evaluate({&start, 1}, {&prediction, 1});
  return fmt::format("{} {} {}", table_.stones(), prediction.value, prediction.logits[0]);
}

Guide::Lessons Guide::lessons() const {
  const std::scoped_lock lock(mutex_);
  return lessons_;
}

void Guide::restore(Lessons lessons) {
  const std::scoped_lock lock(mutex_);
  lessons_ = std::move(lessons);
}

}  // namespace kalaha
