// Which back end plays a model. A gated network has its 8-bit twin. Any other type is a LibTorch
// module, which only a program that links LibTorch can run.
#pragma once

#include "models/network.h"

namespace kalaha {

/// LibTorch rounds differently for each size of batch.
enum class Batches : uint8_t {
  kPadded,   ///< To one size, so that a position always gets the same prediction.
  kAsGiven,  ///< Faster.
};

using RunInLibTorch = std::shared_ptr<const Network> (*)(const Model& model, Batches batches);

/// For `main` to set, before it starts any thread.
inline RunInLibTorch run_in_libtorch = nullptr;

/// The fastest form of the network. Throws InputError if this program cannot run it.
inline std::shared_ptr<const Network> network_of(const Model& model,
                                                 Batches batches = Batches::kPadded) {
  if (model.shape.is_gated()) return integer_network(model);
  refuse_module(model.shape);
  if (run_in_libtorch != nullptr) return run_in_libtorch(model, batches);
  throw InputError(
      "a network of the type {} runs only in LibTorch, which this library does not link; the "
      "kalaha program that ./run builds plays it, and the type gated runs everywhere",
      model.shape.type);
}

/// Throws what `network_of` would, so that it comes before any work.
inline void check_can_run(const Model& model) {
  if (!model.shape.is_gated()) network_of(model);
}

}  // namespace kalaha
