#include "training/torch/device.h"

#include <torch/cuda.h>

namespace kalaha {

torch::Device choose_device(const Config& config, const Cluster& cluster) {
  if (wants_gpu(config) && torch::cuda::is_available()) {
    const int gpus = static_cast<uint8_t>(torch::cuda::device_count());
    return {torch::kCUDA, static_cast<c10::DeviceIndex>(cluster.place().rank_on_machine % gpus)};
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

}  // namespace kalaha
