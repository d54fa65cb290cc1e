// A multilayer perceptron: a layer that takes the counts in, and then one for each block.
#include <torch/nn/modules/container/modulelist.h>
#include <torch/nn/modules/linear.h>

#include "training/torch/module.h"

namespace kalaha {
namespace {

struct Mlp : NetworkModule {
  explicit Mlp(const Sizes& sizes)
      : pits(sizes.pits), input(sizes.inputs, sizes.width), head(sizes.width, sizes.outputs()) {
    for (int64_t i = 0; i < sizes.blocks; ++i)
      blocks->push_back(torch::nn::Linear(sizes.width, sizes.width));
    register_module("input", input);
    register_module("blocks", blocks);
    register_module("head", head);
  }

  Outputs forward(const Inputs& inputs) override {
    Tensor hidden = input(inputs.counts).relu_();
    for (const auto& layer : *blocks)
      hidden = layer->as<torch::nn::Linear>()->forward(hidden).relu_();
    return outputs_of(head(hidden), pits);
  }

  int64_t pits;
  torch::nn::Linear input;
  torch::nn::ModuleList blocks;
  torch::nn::Linear head;
};

}  // namespace

std::shared_ptr<NetworkModule> make_mlp(const Sizes& sizes) { return std::make_shared<Mlp>(sizes); }

}  // namespace kalaha
