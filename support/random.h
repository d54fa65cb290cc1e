// Random streams that are the same on every platform and whose whole state is one word.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>

namespace kalaha {

/// A bijection that spreads every input bit over the output (SplitMix64's finaliser).
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// SplitMix64. Trivially copyable, so a checkpoint stores it as it is.
class Random {
 public:
  Random() = default;
  /// The stream named by `path`, such as {purpose, game number}, under one seed.
  explicit Random(uint64_t seed, std::initializer_list<uint64_t> path = {})
      : state_(scramble(seed + kStep)) {
    for (const uint64_t part : path) state_ = scramble(state_ + kStep * (part + 1));
  }

  uint64_t bits() { return scramble(state_ += kStep); }

  /// Uniform in [0, bound).
  int below(int bound) { return static_cast<int>(((bits() >> 32) * uint64_t(bound)) >> 32); }

  /// Uniform in (0, 1), both ends excluded.
  float uniform() { return (static_cast<float>(bits() >> 41) + 0.5F) * 0x1p-23F; }

  bool chance(double probability) { return uniform() < probability; }

  float gumbel() { return -std::log(-std::log(uniform())); }

  float normal() {
    const float radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * uniform());
  }

  /// Of scale 1, by the method of Marsaglia and Tsang (2000).
  double gamma(double shape) {
    if (shape < 1) {
      const double boost = std::pow(double{uniform()}, 1 / shape);
      return boost * gamma(shape + 1);
    }
    const double d = shape - 1.0 / 3;
    while (true) {
      const double x = normal();
      const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
      if (v > 0 && std::log(uniform()) < x * x / 2 + d - d * v + d * std::log(v)) return d * v;
    }
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15;
  uint64_t state_ = 0;
};

}  // namespace kalaha
