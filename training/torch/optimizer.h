// One step down a gradient: AdamW, with Muon's direction in place of Adam's for the blocks'
// matrices.
#pragma once

#include <cmath>

#include "support/thread_pool.h"
#include "training/torch/device.h"
#include "training/torch/network.h"

namespace kalaha {

constexpr float kMomentum = 0.9F;
constexpr float kSquareMomentum = 0.99F;
/// These keep the moments of unused embedding rows out of the slow subnormal range.
constexpr float kTinyGradient = 1e-20F;
constexpr float kTinySquare = 1e-18F;
/// Each of Muon's steps applies an odd polynomial to a matrix's singular values.
constexpr int kNewtonSchulzSteps = 4;
constexpr std::array<float, 3> kNewtonSchulz = {3.4445F, -4.7750F, 2.0315F};

/// What shortens a gradient that is too long.
inline double clip_factor(const Tensor& gradient) {
  constexpr double kLongest = 2;
  return std::min(1.0, kLongest / std::sqrt(gradient.dot(gradient).item<double>()));
}

/// Makes up for the moments' start from zero.
inline double unbias_factor(int64_t step) {
  return std::sqrt(1 - std::pow(kSquareMomentum, step)) / (1 - std::pow(kMomentum, step));
}

/// Makes the entries of Muon's direction about as large as Adam's, so that one rate serves both.
inline double muon_scale(int64_t width) { return 0.2 * std::sqrt(width); }

/// Each is one flat tensor for the whole network, which makes a step a handful of operations.
struct Trainable {
  Tensor weights;
  Tensor first_moment;
  Tensor second_moment;
};

/// `step` counts from 1. All ranks must take it together.
void take_step(const Trainable& trainable, const Tensor& gradient, double rate, int64_t step,
               const LearnerConfig& config, const TorchNetwork& network, Cluster& cluster);

/// The same for tensors on the CPU. It runs as task 0 of `pool`, and gives the same bits for any
/// number of threads.
void take_fused_step(const Trainable& trainable, const Tensor& gradient, double rate, int64_t step,
                     const LearnerConfig& config, const TorchNetwork& network, Cluster& cluster,
                     ThreadPool& pool);

}  // namespace kalaha
