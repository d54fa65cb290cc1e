// Our network: an embedding of each count, gated residual blocks, and a linear head.
//
// For speed it is played by an 8-bit twin and trained by a fused one, which tests hold to this
// module. They would not follow a change here, so copy it to a new type and change the copy.
#include <torch/nn/modules/container/modulelist.h>

#include "training/torch/module.h"

namespace kalaha {
namespace {

/// Random weights for `inputs.mm(matrix)`, which make its result `gain` times as large as `inputs`.
Tensor random_matrix(int64_t inputs, int64_t outputs, double gain) {
  return torch::randn({inputs, outputs}) * (gain / std::sqrt(inputs));
}

struct GatedBlock : torch::nn::Module {
  explicit GatedBlock(int64_t width) {
    const auto in = register_module("in", std::make_shared<Module>());
    const auto out = register_module("out", std::make_shared<Module>());
    in_weight = in->register_parameter("weight", random_matrix(width, 2 * width, 1));
    in_bias = in->register_parameter("bias", torch::zeros(2 * width));
    out_weight = out->register_parameter("weight", random_matrix(width, width, 0.2));
  }

  /// One half of a layer decides how much of the other half gets through.
  Tensor forward(const Tensor& hidden) const {
    const Tensors halves = torch::addmm(in_bias, hidden, in_weight).chunk(2, 1);
    return torch::addmm(hidden, halves[0].relu() * halves[1], out_weight);
  }

  Tensor in_weight, in_bias, out_weight;
};

struct GatedNetwork : NetworkModule {
  explicit GatedNetwork(const Sizes& sizes) : pits(sizes.pits) {
    const auto embedding = register_module("embedding", std::make_shared<Module>());
    table =
        embedding->register_parameter("table", 0.1 * torch::randn({sizes.table_rows, sizes.width}));
    slope = embedding->register_parameter("slope", 0.1 * torch::randn({sizes.inputs, sizes.width}));
    for (int64_t i = 0; i < sizes.blocks; ++i)
      blocks->push_back(std::make_shared<GatedBlock>(sizes.width));
    register_module("blocks", blocks);
    const auto head = register_module("head", std::make_shared<Module>());
    head_weight =
        head->register_parameter("weight", random_matrix(sizes.width, sizes.pits + 1, 0.2));
    head_bias = head->register_parameter("bias", torch::zeros(sizes.pits + 1));
    if (!sizes.has_doubt) return;
    const auto doubt = register_module("doubt", std::make_shared<Module>());
    doubt_weight = doubt->register_parameter("weight", random_matrix(sizes.width, 1, 0.2));
    doubt_bias = doubt->register_parameter("bias", torch::zeros(1));
  }

  Outputs forward(const Inputs& inputs) override {
    // Each count has a vector of its own. The slope gives a fair guess for those that are rare.
    Tensor hidden = torch::embedding(table, inputs.rows).sum(1) + inputs.counts.mm(slope);
    for (const auto& block : *blocks) hidden = block->as<GatedBlock>()->forward(hidden);
    Outputs outputs = outputs_of(torch::addmm(head_bias, hidden, head_weight), pits);
    if (doubt_weight.defined())
      outputs.log_doubt = torch::addmm(doubt_bias, hidden, doubt_weight).squeeze(1);
    return outputs;
  }

  int64_t pits;
  Tensor table, slope, head_weight, head_bias, doubt_weight, doubt_bias;
  torch::nn::ModuleList blocks;
};

}  // namespace

std::shared_ptr<NetworkModule> make_gated(const Sizes& sizes) {
  return std::make_shared<GatedNetwork>(sizes);
}

}  // namespace kalaha
