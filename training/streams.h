// The names of a run's random streams. No stream's use can shift another.
#pragma once

#include <cstdint>

namespace kalaha {

constexpr uint64_t kWeightsStream = 1;
constexpr uint64_t kSelfPlayStream = 2;
constexpr uint64_t kLearnerStream = 3;

}  // namespace kalaha
