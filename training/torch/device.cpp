#include "training/torch/device.h"

#include <torch/cuda.h>

namespace kalaha {

torch::Device choose_device(const Config& config, const Cluster& cluster) {
  if (wants_gpu(config) && torch::cuda::is_available()) {
    const int gpus = static_cast<uint8_t>(torch::cuda::device_count());
    return {torch::kCUDA, static_cast<c10::DeviceIndex>(cluster.topology().rank_on_machine % gpus)};
  }
  if (config.device == Device::kCuda) {
    throw InputError(
        "device: cuda was asked for, but this LibTorch finds no CUDA device; use auto or cpu");
  }
  return torch::kCPU;
}

Tensor summed_over_ranks(const Tensor& own, Cluster& cluster) {
  if (cluster.ranks() == 1) return own;
  const Tensor host = own.cpu();
  cluster.sum({host.data_ptr<float>(), static_cast<size_t>(host.numel())});
  return host.to(own.device());
}

void sum_gradients(const Tensors& weights, Cluster& cluster) {
  Tensors gradients;
  for (const Tensor& weight : weights) {
    if (!weight.grad().defined()) weight.mutable_grad() = torch::zeros_like(weight);
    gradients.push_back(weight.grad().flatten());
  }
  if (cluster.ranks() == 1) return;
  const Tensor sums = summed_over_ranks(torch::cat(gradients), cluster);
  for (int64_t offset = 0; const Tensor& weight : weights) {
    weight.grad().copy_(sums.narrow(0, offset, weight.numel()).view_as(weight));
    offset += weight.numel();
  }
}

}  // namespace kalaha
