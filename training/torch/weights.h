// Between a module and a `Model`, which is its weights as one list of floats.
#pragma once

#include "models/model.h"
#include "training/torch/module.h"

namespace kalaha {

/// With the weights that its constructor draws. Throws InputError for an unknown type.
std::shared_ptr<NetworkModule> make_module(const Game& game, const NetworkShape& shape);

/// Both take the module's parameters and buffers.
size_t count_weights(const NetworkModule& module);
Model model_of(const NetworkModule& module, const Game& game, const NetworkShape& shape);

/// Throws InputError if the module's tensors are not the model's.
void load_weights(const Model& model, NetworkModule& module);
void save_weights(const NetworkModule& module, Model& model);

/// One tensor's part of a list that is laid out like the weights.
inline Tensor part_of(const Tensor& flat, const Parameter& parameter) {
  return flat.narrow(0, int64_t(parameter.offset), int64_t(parameter.size())).view(parameter.shape);
}

}  // namespace kalaha
