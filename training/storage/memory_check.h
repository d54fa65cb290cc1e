// Estimates what a run needs before it starts.
#pragma once

#include "training/learner.h"

namespace kalaha {

/// What only the learner can tell of a config.
struct Footprint {
  size_t weights = 0;
  bool on_gpu = false;
};
inline Footprint footprint_of(const Learner& learner) {
  return {learner.weight_count(), learner.is_on_gpu()};
}

/// In bytes. The activations are counted as those of a gated network, whatever its type.
uint64_t memory_needed(const Config& config, Footprint footprint);
/// Throws InputError if that is more than `available`.
void check_memory(const Config& config, Footprint footprint, uint64_t available);

}  // namespace kalaha
