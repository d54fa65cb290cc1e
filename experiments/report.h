// The HTML report: the page in web/ with the runs' data written into it.
#pragma once

#include "experiments/results/comparison.h"

namespace kalaha {

/// One page that needs no other file and no network.
std::string render_report(const Comparison& comparison);

/// That of one run, as it stands while it trains.
std::string report_on_run(const Path& folder, const RunState& state);

/// The results table for the extensions `.csv`, `.md` and `.tex`, and the report for any other.
std::string render_as(std::string_view extension, const Comparison& comparison);

/// The extension that `render_as` takes for this file. Throws InputError if it has another.
std::string report_format(const Path& file);
/// Unless `may_replace`, the only file that it replaces is an earlier report.
void write_report(const Path& file, std::string_view format, const Comparison& comparison,
                  bool may_replace);

}  // namespace kalaha
