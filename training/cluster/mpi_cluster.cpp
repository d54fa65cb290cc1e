// The ranks of an MPI job.
#include "training/cluster/cluster.h"

#ifndef KALAHA_HAS_MPI
kalaha::Cluster& kalaha::join_cluster(void (* /*give_up*/)(int)) { return alone(); }
#else

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <numeric>

#include "support/stopwatch.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/cluster/launcher.h"

namespace kalaha {
namespace {

/// MPI counts in ints, so long messages go in pieces.
constexpr size_t kPieceBytes = size_t{1} << 30;

unsigned patience_in_seconds() {
  const char* text = std::getenv("KALAHA_MPI_TIMEOUT");
  const double seconds = in_context("KALAHA_MPI_TIMEOUT",
                                    [&] { return parse_duration(text != nullptr ? text : "30m"); });
  return static_cast<unsigned>(std::ceil(std::min(seconds, 1e9)));
}

/// A launcher ends the job when a rank dies. For one that freezes, or a machine that drops off the
/// network, each wait has a deadline.
[[nodiscard]] auto alarm_after(unsigned seconds) {
  alarm(seconds);
  return Finally([] { alarm(0); });
}

/// MPI's own wait spins. This one soon sleeps, which leaves the cores to a rank that evaluates.
void wait_for(MPI_Request& request) {
  const Stopwatch clock;
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (clock.seconds() > 0.003) usleep(200);
  }
}

class MpiCluster final : public Cluster {
 public:
  explicit MpiCluster(void (*give_up)(int)) {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &topology_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &topology_.ranks);
    static_cast<void>(std::signal(SIGALRM, give_up));

    const auto count_alike = [this](const std::string& own, int among) {
      const std::vector<std::string> all = all_gather(own);
      return static_cast<int>(std::count(all.begin(), all.begin() + among, own));
    };
    topology_.rank_on_machine = count_alike(machine_name(), rank());
    topology_.ranks_on_these_cores =
        count_alike(machine_name() + std::string(bytes_of(allowed_cores())), ranks());
  }

  void sum(std::span<float> numbers) override {
    const auto deadline = alarm_after(patience_);
    const Stopwatch clock;
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_FLOAT,
                  MPI_SUM, MPI_COMM_WORLD);
    summed_seconds_ += clock.seconds();
    summed_bytes_ += static_cast<int64_t>(numbers.size_bytes());
  }

  std::vector<std::string> all_gather(const std::string& bytes) override {
    const auto deadline = alarm_after(patience_);
    const int size = static_cast<int>(bytes.size());
    std::vector<int> sizes(ranks());
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, &request);
    wait_for(request);
    std::vector<int> starts(ranks() + 1);
    std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
    std::string joined(starts.back(), '\0');
    MPI_Allgatherv(bytes.data(), size, MPI_BYTE, joined.data(), sizes.data(), starts.data(),
                   MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> all(ranks());
    for (int i = 0; i < ranks(); ++i) all[i] = joined.substr(starts[i], sizes[i]);
    return all;
  }

  std::vector<std::string> gather(const std::string& bytes) override {
    std::vector<std::string> all = {bytes};
    if (!is_first()) send(bytes, 0);
    for (int from = 1; from < ranks() && is_first(); ++from) all.push_back(receive(from));
    return all;
  }

  std::string scatter(const std::vector<std::string>& messages) override {
    if (!is_first()) return receive(0);
    for (int to = 1; to < ranks(); ++to) send(messages.at(to), to);
    return messages[0];
  }

  void leave() override {
    const auto deadline = alarm_after(patience_);
    MPI_Finalize();
  }

  void abandon(int status) override {
    ranks() > 1 ? void(MPI_Abort(MPI_COMM_WORLD, status)) : leave();
  }

 private:
  void send(const std::string& bytes, int to) const {
    const auto deadline = alarm_after(patience_);
    const uint64_t size = bytes.size();
    MPI_Send(&size, 1, MPI_UINT64_T, to, 0, MPI_COMM_WORLD);
    for (size_t at = 0; at < size; at += kPieceBytes) {
      MPI_Send(&bytes[at], int(std::min<size_t>(kPieceBytes, size - at)), MPI_BYTE, to, 0,
               MPI_COMM_WORLD);
    }
  }

  std::string receive(int from) const {
    const auto deadline = alarm_after(patience_);
    uint64_t size = 0;
    MPI_Recv(&size, 1, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    std::string bytes(size, '\0');
    for (size_t at = 0; at < size; at += kPieceBytes) {
      MPI_Recv(&bytes[at], int(std::min<size_t>(kPieceBytes, size - at)), MPI_BYTE, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return bytes;
  }

  unsigned patience_ = patience_in_seconds();
};

}  // namespace

Cluster& join_cluster(void (*give_up)(int)) {
  if (!is_one_of_several_ranks()) return alone();
  static MpiCluster cluster(give_up);
  return cluster;
}

}  // namespace kalaha
#endif
