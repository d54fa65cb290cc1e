// A run as reports see it, read from its folder.
#pragma once

#include "support/notify.h"
#include "training/reporting/judgement.h"

namespace kalaha {

enum class RunStatus : uint8_t { kFinished, kUnfinished, kDiverged, kFailed };

struct ReportedRun {
  std::string name;
  Config config;
  std::vector<Metrics> metrics = {};
  SuiteMark suite = {};  ///< That of the metrics.
  RunStatus status = RunStatus::kUnfinished;
  Judgement judgement = {};
  std::vector<std::string> warnings = {};
};

/// The run in `folder`, whose metrics these are.
ReportedRun assess_run(std::string name, const Path& folder, Config config,
                       std::vector<Metrics> metrics);
/// Works while the run is going on, too. Throws InputError if `folder` holds no run.
ReportedRun read_run(const Path& folder, const Notify& warn);

/// Leaves lines that are spread evenly, the more the fewer `runs` are shown together.
void thin_metrics(std::vector<Metrics>& metrics, size_t runs);

}  // namespace kalaha
