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
  Tensor logits;  ///< [batch, pits]. Those of empty pits are masked later.
  Tensor value;   ///< [batch], for the player to move, in units of four stones.
  std::map<std::string, Tensor> more = {};  ///< Any others, for terms of your own in loss.h.
};

/// For a last layer of [batch, pits + 1].
inline Outputs logits_and_value(const Tensor& head) {
  const Tensors parts = head.split(head.size(1) - 1, 1);
  return {parts[0], parts[1].squeeze(1)};
}

/// Its parameters and buffers are saved under their names. Muon takes the steps for the matrices
/// under `blocks`. In play, several threads call `forward` at once, so it must change no member.
struct NetworkModule : torch::nn::Module {
  virtual Outputs forward(const Inputs& inputs) = 0;
};

}  // namespace kalaha
