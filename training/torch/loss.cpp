#include "training/torch/loss.h"

#include "models/shape.h"

namespace kalaha {

/// Finite, because minus infinity times a zero target is NaN.
constexpr float kMaskedLogit = -1e4F;

Targets targets_of(std::span<const Sample> samples, int pits, torch::Device device) {
  const int64_t size = std::ssize(samples);
  const Tensor all = torch::empty({2 * pits + 1, size});
  auto* column = all.data_ptr<float>();
  for (const Sample& sample : samples) {
    for (int pit = 0; pit < pits; ++pit) {
      column[pit * size] = kMaskedLogit * float(stones_in(sample.position.own, pit) == 0);
      column[(pits + pit) * size] = static_cast<float>(sample.policy[pit]) * Sample::kPolicyUnit;
    }
    column[size * 2 * pits] = static_cast<float>(sample.value) * Sample::kValueUnit / kValueScale;
    ++column;
  }
  const Tensors parts = all.to(device).split(pits);
  return {parts[0], parts[1], parts[2]};
}

}  // namespace kalaha
