#include "training/torch/evaluator.h"

#include <ATen/Parallel.h>

#include "training/torch/backend.h"
#include "training/torch/batch.h"
#include "training/torch/weights.h"

namespace kalaha {
namespace {

/// A larger one would spread the cost of LibTorch's calls, but a match often has few positions.
constexpr size_t kPaddedBatch = 8;

class TorchEvaluator : public Network {
 public:
  TorchEvaluator(const Model& model, Batches batches, torch::Device device)
      : Network(model),
        encoder_(model.game, model.shape),
        module_(make_module(model.game, model.shape)),
        batches_(batches),
        device_(device) {
    load_weights(model, *module_);
    module_->to(device);
    module_->eval();
  }

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    if (positions.empty()) return;
    if (batches_ == Batches::kAsGiven)
      return predict(positions, predictions.first(positions.size()));
    for (size_t first = 0; first < positions.size(); first += kPaddedBatch) {
      const size_t count = std::min(kPaddedBatch, positions.size() - first);
      std::array<Position, kPaddedBatch> padded;
      for (size_t i = 0; i < kPaddedBatch; ++i) padded[i] = positions[first + i % count];
      predict(padded, predictions.subspan(first, count));
    }
  }

 private:
  void predict(std::span<const Position> positions, std::span<Prediction> predictions) const {
    at::internal::lazy_init_num_threads();
    const c10::InferenceMode no_gradients;
    const Outputs outputs = module_->forward(inputs_of(positions, encoder_, device_));
    const Tensor doubt = has_doubt() ? outputs.log_doubt : torch::zeros_like(outputs.value);
    const Tensor joined =
        torch::column_stack({outputs.logits, outputs.value, doubt}).contiguous().cpu();
    const float* row = joined.data_ptr<float>();
    for (Prediction& prediction : predictions) {
      prediction = prediction_of(row, encoder_.pits());
      row += encoder_.pits() + 2;
    }
  }

  Encoder encoder_;
  std::shared_ptr<NetworkModule> module_;
  Batches batches_;
  torch::Device device_;
};

}  // namespace

std::shared_ptr<const Network> torch_evaluator(const Model& model, Batches batches,
                                               torch::Device device) {
  at::set_num_threads(1);  // The threads are ours to share out.
  return std::make_shared<TorchEvaluator>(model, batches, device);
}

std::shared_ptr<const Network> module_on_cpu(const Model& model, Batches batches) {
  return torch_evaluator(model, batches, torch::kCPU);
}

}  // namespace kalaha
