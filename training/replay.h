// What the learner learns from: the latest positions of self-play, with their targets.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "env/position.h"

namespace kalaha {

/// Fixed-point, so that two fit in a cache line.
struct Sample {
  static constexpr float kPolicyUnit = 1.0F / 65535;
  static constexpr float kValueUnit = 1.0F / 128;

  Position position;
  std::array<uint16_t, kMaxPits> policy;
  int16_t value;

  static Sample of(Position position, const std::array<float, kMaxPits>& policy) {
    Sample sample = {position, {}, 0};
    for (int pit = 0; pit < kMaxPits; ++pit)
      sample.policy[pit] = static_cast<uint16_t>(std::lrint(policy[pit] / kPolicyUnit));
    return sample;
  }
  Sample with_value(float stones) const {
    const auto units = std::clamp<int64_t>(std::lrint(stones / kValueUnit), INT16_MIN, INT16_MAX);
    return {position, policy, static_cast<int16_t>(units)};
  }
};

/// A ring: once it is full, a new sample replaces the oldest.
class Replay {
 public:
  /// `stored` is the ring as it was after `added` samples.
  explicit Replay(int64_t window = 1, std::vector<Sample> stored = {}, int64_t added = 0)
      : window_(window), added_(added), samples_(std::move(stored)) {}

  std::span<const Sample> samples() const { return samples_; }
  int64_t window() const { return window_; }
  int64_t added() const { return added_; }

  void add(const Sample& sample) {
    samples_.reserve(window_);
    if (added_ < window_) samples_.emplace_back();
    samples_[added_++ % window_] = sample;
  }

  /// Draws number `first` and on: from all over the ring, and without replacement.
  std::vector<Sample> draw(uint64_t first, int count) const;

 private:
  int64_t window_;
  int64_t added_;
  std::vector<Sample> samples_;
};

}  // namespace kalaha
