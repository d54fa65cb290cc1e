// A sweep's plan as its folder keeps it, and where that puts each run.
#pragma once

#include "experiments/sweeps/sweep_plan.h"

namespace kalaha {

constexpr std::string_view kSweepFileName = "sweep.json";

bool holds_sweep(const Path& folder);
void write_plan(const Path& folder, const SweepPlan& plan);
/// Throws InputError if it is damaged, or if a later release wrote it.
SweepPlan read_plan(const Path& folder);

/// Of a row's run, from 0.
Path run_path(const Path& sweep, const SweepRow& row, int run);
/// The same, for a look at what another machine may have written there a moment ago.
Path fresh_run_path(const Path& sweep, const SweepRow& row, int run);
Config run_config(const SweepRow& row, int run);

}  // namespace kalaha
