#include "training/cluster/launcher.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/system/machine.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// They give the number of processes. The nearest launcher's comes first: under mpirun in a Slurm
/// job, the step is that of mpirun's daemons.
constexpr std::array kSizeVariables = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
/// Those that Open MPI's launcher, PMIx and PMI (as in Slurm and MPICH) give each rank.
constexpr std::array kRankVariables = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};

int count_in(const char* name) {
  return in_context(name, [&] { return parse_int(environment_variable(name), 1, INT32_MAX); });
}

struct Launch {
  const char* variable;
  int processes;
};

std::optional<Launch> launch() {
  for (const char* name : kSizeVariables) {
    if (!environment_variable(name).empty()) return Launch{name, count_in(name)};
  }
  return std::nullopt;
}

}  // namespace

bool is_one_of_several_ranks() {
  if (const std::optional<Launch> job = launch(); job && job->processes == 1) return false;
  return std::ranges::any_of(kRankVariables,
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

void check_all_joined(int ranks) {
  const std::optional<Launch> job = launch();
  if (!job || job->processes <= ranks) return;
  throw InputError(
      "the launcher started {1} processes ({0}={1}), but MPI has {2}, so they would not "
      "train together. Build with MPI, and start it with that MPI's mpirun or the PMI that it "
      "speaks (often pmix). For runs that are meant to be separate, unset {0}",
      job->variable, job->processes, counted(ranks, "rank"));
}

std::optional<JobArray> job_array() {
  if (environment_variable("SLURM_ARRAY_TASK_ID").empty()) return std::nullopt;
  return JobArray{fmt::format("{}.{}", environment_variable("SLURM_ARRAY_JOB_ID"),
                              environment_variable("SLURM_RESTART_COUNT")),
                  environment_variable("SLURM_ARRAY_TASK_COUNT").empty()
                      ? 1
                      : count_in("SLURM_ARRAY_TASK_COUNT")};
}

void keep_children_out_of_the_job() {
  for (const auto& names : {kSizeVariables, kRankVariables}) {
    for (const char* name : names) unsetenv(name);
  }
}

}  // namespace kalaha
