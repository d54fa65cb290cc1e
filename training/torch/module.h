// What a network is: a LibTorch module from a batch of positions to their logits and values.
#pragma once

#include <torch/nn/module.h>

#include <map>

#include "support/error.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// What a network is built for.
struct Sizes {
  int64_t pits;        ///< A side.
  int64_t inputs;      ///< Four for each of those, and one more for an outcome network.
  int64_t table_rows;  ///< Of an embedding that has a row for each count of each input.
  int64_t width;       ///< The config's `network.width`.
  int64_t blocks;      ///< The config's `network.blocks`.
  std::map<std::string, double> keys;  ///< Those on the network's line in networks/list.h.
  bool has_doubt;                      ///< The config's `network.doubt`.

  /// For a last layer that gives them all: a logit for each pit, the value, and any doubt.
  int64_t outputs() const { return pits + (has_doubt ? 2 : 1); }
  double key(const std::string& name) const {
    if (!keys.contains(name))
      throw InputError("the key {} is not on the network's line in networks/list.h", name);
    return keys.at(name);
  }
};

/// Positions as the player to move sees them, in two forms of [batch, inputs]. The inputs are the
/// stones in each own pit, then in each of the opponent's, then what a move from each of those pits
/// would capture. An outcome network gets the store lead too, as the last.
struct Inputs {
  Tensor counts;  ///< As floats, in units of four stones.
  Tensor rows;    ///< As indices into that embedding.
};

struct Outputs {
  Tensor logits;          ///< [batch, pits]. Those of empty pits are masked later.
  Tensor value;           ///< [batch], for the player to move, in units of four stones.
  Tensor log_doubt = {};  ///< [batch]: the logarithm of the value's expected error, in stones.
  std::map<std::string, Tensor> more = {};  ///< Any others, for terms of your own in loss.h.
};

/// For a last layer of [batch, `Sizes::outputs`].
inline Outputs outputs_of(const Tensor& head, int64_t pits) {
  const Tensors parts = head.t().split_with_sizes({pits, 1, head.size(1) - pits - 1});
  return {parts[0].t(), parts[1].squeeze(0), parts[2].size(0) > 0 ? parts[2].squeeze(0) : Tensor()};
}

/// Its parameters and buffers are saved under their names. Muon takes the steps for the matrices
/// under `blocks`. In play, several threads call `forward` at once, so it must change no member.
struct NetworkModule : torch::nn::Module {
  virtual Outputs forward(const Inputs& inputs) = 0;
};

}  // namespace kalaha
