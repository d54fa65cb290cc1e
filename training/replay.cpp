#include "training/replay.h"

#include <numbers>
#include <numeric>

namespace kalaha {

// A stride that shares no factor with the size visits every sample before any twice, where drawing
// lots would miss many. Near the golden section, it also spreads each batch evenly.
std::vector<Sample> Replay::draw(uint64_t first, int count) const {
  const uint64_t size = samples_.size();
  auto stride = static_cast<uint64_t>(static_cast<double>(size) / std::numbers::phi);
  while (std::gcd(stride, size) != 1) ++stride;
  std::vector<Sample> drawn(count);
  for (Sample& sample : drawn) sample = samples_[first++ % size * stride % size];
  return drawn;
}

}  // namespace kalaha
