#include "training/torch/evaluator.h"

#include <ATen/Parallel.h>
#include <torch/utils.h>

namespace kalaha {
namespace {

class TorchEvaluator : public Network {
 public:
  TorchEvaluator(const Model& model, const TorchNetwork& network)
      : Network(model),
        network_(network),
        weights_(by_name(network.split(torch::tensor(model.weights).to(network.device())))) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    if (positions.empty()) return;
    at::internal::lazy_init_num_threads();
    const torch::NoGradGuard no_gradients;
    const Tensor outputs = network_.forward(weights_, positions).contiguous().cpu();
    const float* output = outputs.data_ptr<float>();
    for (size_t i = 0; i < positions.size(); ++i, output += rules().pits() + 1) {
      predictions[i] = prediction_of(output, rules().pits());
    }
  }

 private:
  TorchNetwork network_;
  Weights<Tensor> weights_;
};

}  // namespace

std::shared_ptr<const Network> torch_evaluator(const Model& model, const TorchNetwork& network) {
  return std::make_shared<TorchEvaluator>(model, network);
}

}  // namespace kalaha
