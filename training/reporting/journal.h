// Keeps the three views of a run's metrics in step: metrics.jsonl, TensorBoard and the report.
// With the report goes the file of self-play games.
#pragma once

#include "support/files.h"
#include "support/stopwatch.h"
#include "training/reporting/metrics.h"

namespace kalaha {

class Journal {
 public:
  /// Writes all three anew from `state`, which drops any lines that a killed run logged after it.
  Journal(Path folder, const RunState& state);

  void add(const Metrics& metrics, RunState& state);
  void write_report(const RunState& state);

 private:
  Path folder_;
  Path events_;
  Stopwatch since_report_;
};

}  // namespace kalaha
