// Signs in a line of metrics that a run's results are not what they seem. The terminal and the
// report give the same warnings.
#pragma once

#include "training/reporting/metrics.h"

namespace kalaha {

/// A warning if the losses are above any that an untrained network could have; otherwise empty.
std::string divergence_in(const Config& config, const Metrics& line);
/// A warning if the run had learned nothing, or next to nothing, by this line; otherwise empty.
std::string idleness_in(const Config& config, const Metrics& line);

}  // namespace kalaha
