// AlphaZero's kind of network, residual convolutions, on the ring of pits in the order of sowing.
#include <torch/nn/modules/container/modulelist.h>
#include <torch/nn/modules/linear.h>

#include "training/torch/module.h"

namespace kalaha {
namespace {

/// A convolution is one linear layer, applied to each pit's window of neighbours. That is faster
/// than `Conv1d` on a search's batches, which are small and of many sizes. As in a deep ResNet, the
/// filter reads only a quarter as many channels as it writes.
struct ConvBlock : torch::nn::Module {
  ConvBlock(int64_t width, int64_t kernel)
      : narrow(width, width / 4), filter(kernel * width / 4, width) {
    register_module("narrow", narrow);
    register_module("filter", filter);
  }

  /// `hidden` is [batch, places, width], and `windows` lists each place's neighbours in turn.
  Tensor forward(const Tensor& hidden, const Tensor& windows) {
    const Tensor neighbours = narrow(hidden).relu().index_select(1, windows);
    return hidden + filter(neighbours.view({hidden.size(0), hidden.size(1), -1}));
  }

  torch::nn::Linear narrow;
  torch::nn::Linear filter;
};

struct ConvNetwork : NetworkModule {
  explicit ConvNetwork(const Sizes& sizes)
      : places(2 * sizes.pits),
        kernel(int64_t(sizes.key("kernel"))),
        input(2, sizes.width),
        head(places * sizes.width, sizes.outputs()) {
    table = register_parameter("table", 0.1 * torch::randn({sizes.table_rows, sizes.width}));
    for (int64_t i = 0; i < sizes.blocks; ++i)
      blocks->push_back(std::make_shared<ConvBlock>(sizes.width, kernel));
    register_module("input", input);
    register_module("blocks", blocks);
    register_module("head", head);
  }

  Outputs forward(const Inputs& inputs) override {
    // A pit's stones and its capture go in twice: as two channels, and as a vector for each count.
    Tensor hidden = input(torch::stack(inputs.counts.narrow(1, 0, 2 * places).chunk(2, 1), 2));
    for (const Tensor& rows : inputs.rows.split(places, 1))
      hidden = hidden + torch::embedding(table, rows);  // Any store lead is added to every pit.

    // The last pit is next to the first, so the windows wrap round.
    const Tensor offsets = torch::arange(kernel, hidden.device()) - (kernel - 1) / 2;
    const Tensor centres = torch::arange(places, hidden.device()).unsqueeze(1);
    const Tensor windows = (centres + offsets).remainder(places).flatten();
    for (const auto& block : *blocks) hidden = block->as<ConvBlock>()->forward(hidden, windows);
    return outputs_of(head(hidden.relu().flatten(1)), places / 2);
  }

  int64_t places;
  int64_t kernel;
  Tensor table;
  torch::nn::Linear input;
  torch::nn::ModuleList blocks;
  torch::nn::Linear head;
};

}  // namespace

std::shared_ptr<NetworkModule> make_conv(const Sizes& sizes) {
  return std::make_shared<ConvNetwork>(sizes);
}

}  // namespace kalaha
