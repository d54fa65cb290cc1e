// A run as reports see it, read from its folder.
#pragma once

#include "experiments/results/judgement.h"
#include "support/notify.h"
#include "training/storage/provenance.h"

namespace kalaha {

/// For a table. A run that reached its limit with a loss far too high counts as diverged too.
enum class Ending : uint8_t { kFinished, kUnfinished, kDiverged, kFailed };
constexpr std::array kEndingNames = {"finished", "unfinished", "diverged", "failed"};

struct ReportedRun {
  std::string name;
  Config config;
  std::vector<Metrics> metrics = {};
  SuiteMark suite = {};  ///< That of the metrics.
  Ending status = Ending::kUnfinished;
  Judgement judgement = {};
  std::vector<std::string> warnings = {};
  Provenance provenance = {};
  std::optional<size_t> parameters = {};  ///< How many weights its network has.
  /// False if its figures are not those of its row's settings at their limit. A warning says why.
  bool is_as_planned = true;

  bool is_measured() const { return judgement.figures || judgement.match; }
};

/// The run in `folder`, whose metrics these are.
ReportedRun assess_run(std::string name, const Path& folder, Config config,
                       std::vector<Metrics> metrics);
/// Works while the run is going on, too. Throws InputError if `folder` holds no run, unless a sweep
/// has `planned` one there.
ReportedRun read_run(const Path& folder, const Notify& warn, const Config* planned = nullptr);

/// Leaves lines that are spread evenly, the more the fewer `runs` are shown together.
void thin_metrics(std::vector<Metrics>& metrics, size_t runs);

}  // namespace kalaha
