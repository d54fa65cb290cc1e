// The processes that share a run. Without MPI there is one, and nothing is sent.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "support/mapped.h"
#include "support/stop.h"
#include "support/system/files.h"

namespace kalaha {

/// What keeping the weights together has cost this rank.
struct Traffic {
  int64_t steps = 0;
  int64_t bytes_per_step = 0;
  double seconds = 0;              ///< Waiting for slower ranks included.
  double least_seconds = 0;        ///< In one step.
  int64_t rounds_out_of_step = 0;  ///< After which the ranks' weights had to be made equal.
};

/// All ranks make the same calls in the same order, from their main thread.
class Cluster {
 public:
  struct Topology {
    int rank = 0;
    int ranks = 1;
    int rank_on_machine = 0;
    int ranks_on_these_cores = 1;
  };

  virtual ~Cluster() = default;

  const Topology& topology() const { return topology_; }
  int rank() const { return topology_.rank; }
  int ranks() const { return topology_.ranks; }
  /// The first rank keeps the run folder, evaluates, and speaks to the user.
  bool is_first() const { return topology_.rank == 0; }
  const Traffic& traffic() const { return traffic_; }

  /// A learner calls this before each step, and it throws if the run is to stop. Ranks must stop at
  /// the same step. That costs a message, so they do not ask at every one.
  void begin_step(int64_t step) {
    constexpr int kStepsBetweenAgreements = 16;
    if (ranks() == 1 || step % kStepsBetweenAgreements == 0) together(throw_if_stopped);
  }
  /// Counts the sums since the last call as one step's traffic.
  void end_step() {
    if (ranks() == 1) return;
    traffic_.least_seconds =
        traffic_.steps++ == 0 ? summed_seconds_ : std::min(traffic_.least_seconds, summed_seconds_);
    traffic_.seconds += std::exchange(summed_seconds_, 0);
    traffic_.bytes_per_step = std::exchange(summed_bytes_, 0);
  }
  void count_round_out_of_step() { ++traffic_.rounds_out_of_step; }

  /// Replaces the numbers with their sums over all ranks.
  virtual void sum(std::span<float> /*numbers*/) {}
  /// Each rank's bytes, in order of rank, for all ranks.
  virtual std::vector<std::string> all_gather(const std::string& bytes) { return {bytes}; }
  /// The same, for the first rank only, and for any amount.
  virtual std::vector<std::string> gather(const std::string& bytes) { return {bytes}; }
  /// The first rank gives a message for each rank, and each gets its own.
  virtual std::string scatter(const std::vector<std::string>& messages) { return messages.at(0); }

  /// `all_gather` for items that are trivially copyable.
  template <class T>
  std::vector<std::vector<T>> lists_from_each(const std::vector<T>& own) {
    return mapped(all_gather(std::string(bytes_of(own))), items_of<T>);
  }
  template <class T>
  std::vector<T> one_from_each(const T& own) {
    return mapped(lists_from_each<T>({own}), [](const std::vector<T>& list) { return list.at(0); });
  }

  /// A rank that stopped by itself would leave the others waiting. So work that a signal or a
  /// deadline can end runs in here, and if it ends on any rank, Interrupted is thrown on all.
  void together(const std::function<void()>& work) {
    if (ranks() == 1) return work();
    constexpr int kFinished = Interrupted::kTime + 1;
    int own = kFinished;
    try {
      work();
    } catch (const Interrupted& stop) {
      own = stop.cause();
    }
    const int cause = std::ranges::min(one_from_each(own));
    if (cause != kFinished) throw Interrupted(static_cast<Interrupted::Cause>(cause));
  }

  /// Ends this rank's part in the job. Every rank must call it, and it waits until all have.
  virtual void leave() {}
  /// Ends all ranks at once, after a failure that would leave the others waiting.
  virtual void abandon(int /*status*/) {}

 protected:
  Topology topology_;
  int64_t summed_bytes_ = 0;
  double summed_seconds_ = 0;

 private:
  Traffic traffic_;
};

/// The cluster of this process alone.
inline Cluster& alone() {
  static Cluster cluster;
  return cluster;
}

/// One rank's part of a total. The parts differ by at most one.
constexpr int64_t share_of(int64_t total, int rank, int ranks) {
  return (total + ranks - 1 - rank) / ranks;
}

/// The job's ranks if an MPI launcher started several, and otherwise `alone()`. Defined only
/// in the target that the trainer links. If another rank is silent for too long, `give_up` is
/// called as a signal handler, and must end the process.
Cluster& join_cluster(void (*give_up)(int signal));

}  // namespace kalaha
