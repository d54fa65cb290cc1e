// The HTML report: the page in web/ with the runs' data written into it.
#pragma once

#include "experiments/results/comparison.h"

namespace kalaha {

/// One page that needs no other file and no network.
std::string render_report(const Comparison& comparison);

/// That of one run, as it stands while it trains.
std::string report_on_run(const Path& folder, const RunState& state);

/// Whether `page` starts as `render_report`'s pages do, so that replacing it loses nothing.
bool is_report(std::string_view page);

/// The results table for the extensions `.csv`, `.md` and `.tex`, and the report for any other.
std::string render_as(std::string_view extension, const Comparison& comparison);

}  // namespace kalaha
