// Keeps the three views of a run's metrics in step: metrics.jsonl, TensorBoard and the report.
// With the report goes the file of self-play games.
#pragma once

#include "support/stopwatch.h"
#include "support/system/files.h"
#include "training/reporting/metrics.h"

namespace kalaha {

/// The page for the run in a folder.
using RenderReport = std::function<std::string(const Path& folder, const RunState& state)>;

class Journal {
 public:
  /// Writes all three anew from `state`, which drops any lines that a killed run logged after it.
  Journal(Path folder, const RunState& state, RenderReport render_report);

  void add(const Metrics& metrics, RunState& state);
  void write_report(const RunState& state);

 private:
  Path folder_;
  RenderReport render_report_;
  Path events_;
  Stopwatch since_report_;
};

}  // namespace kalaha
