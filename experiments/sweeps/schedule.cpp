#include "experiments/sweeps/schedule.h"

namespace kalaha {

static void share_out(const SweepPlan& plan, const Capacity& capacity, Stage& stage) {
  int widest = 1;
  uint64_t largest = 1;
  bool takes_gpu = false;
  for (const size_t row : stage.rows) {
    widest = std::max(widest, plan.rows[row].config.threads);
    largest = std::max(largest, memory_needed(plan.rows[row]));
    takes_gpu = takes_gpu || plan.rows[row].footprint.on_gpu;
  }
  const int fitting = std::max(1, capacity.cores / widest);
  int64_t jobs = capacity.jobs > 0 ? capacity.jobs : stage.is_timed || takes_gpu ? 1 : fitting;
  if (stage.is_timed) jobs = std::min<int64_t>(jobs, fitting);
  jobs = std::min(jobs, (std::ssize(stage.rows) * plan.seeds - 1) / capacity.tasks + 1);
  stage.jobs = static_cast<int>(std::clamp<uint64_t>(capacity.memory / largest, 1, jobs));
  stage.threads = std::max(1, capacity.cores / stage.jobs);
}

std::vector<Stage> schedule(const SweepPlan& plan, const Capacity& capacity) {
  std::vector<Stage> stages = {{{}, false}, {{}, true}};
  for (size_t row = 0; row < plan.rows.size(); ++row)
    stages[plan.rows[row].config.stop.seconds > 0 ? 1 : 0].rows.push_back(row);
  std::erase_if(stages, [](const Stage& stage) { return stage.rows.empty(); });
  for (Stage& stage : stages) share_out(plan, capacity, stage);
  return stages;
}

}  // namespace kalaha
