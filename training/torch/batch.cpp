#include "training/torch/batch.h"

namespace kalaha {

/// Finite, because minus infinity times a zero target is NaN.
constexpr float kMaskedLogit = -1e4F;

Inputs inputs_of(std::span<const Position> positions, const Encoder& encoder,
                 torch::Device device) {
  const Tensor rows = torch::empty({std::ssize(positions), encoder.inputs()}, torch::kInt32);
  const Tensor counts = torch::empty(rows.sizes());
  encoder.write_inputs(positions, rows.data_ptr<int32_t>(), counts.data_ptr<float>());
  return {counts.to(device), rows.to(device)};
}

Batch batch_of(std::span<const Sample> samples, const Encoder& encoder, torch::Device device) {
  const int64_t size = std::ssize(samples);
  const int pits = encoder.pits();
  std::vector<Position> positions(samples.size());
  // A column for each sample, which is how the loss's softmax wants them in memory.
  const Tensor all = torch::empty({2 * pits + 1, size});
  auto* column = all.data_ptr<float>();
  for (size_t i = 0; const Sample& sample : samples) {
    positions[i++] = sample.position;
    for (int pit = 0; pit < pits; ++pit) {
      column[pit * size] = kMaskedLogit * float(stones_in(sample.position.own, pit) == 0);
      column[(pits + pit) * size] = static_cast<float>(sample.policy[pit]) * Sample::kPolicyUnit;
    }
    column[size * 2 * pits] = static_cast<float>(sample.value) * Sample::kValueUnit / kValueScale;
    ++column;
  }
  const Tensors parts = all.to(device).split(pits);
  return {inputs_of(positions, encoder, device), parts[0].t(), parts[1].t(), parts[2][0]};
}

}  // namespace kalaha
