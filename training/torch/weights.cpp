#include "training/torch/weights.h"

#include <fmt/ranges.h>
#include <torch/utils.h>

#include "models/encoder.h"
#include "support/text/text.h"
#include "training/network_keys.h"
#include "training/torch/makers.h"

namespace kalaha {

static std::map<std::string, Tensor> tensors_of(const NetworkModule& module) {
  std::map<std::string, Tensor> tensors;
  for (const auto& named : {module.named_parameters(), module.named_buffers()}) {
    for (const auto& item : named) {
      if (item.value().numel() > 0) tensors[item.key()] = item.value().detach();
    }
  }
  return tensors;
}

std::shared_ptr<NetworkModule> make_module(const Game& game, const NetworkShape& shape) {
  const Encoder encoder(game, shape);
  return maker_of(shape.type)({encoder.pits(), encoder.inputs(), encoder.rows(), shape.width,
                               shape.blocks, keys_for(shape.type, shape.keys), shape.has_doubt});
}

size_t count_weights(const NetworkModule& module) {
  size_t count = 0;
  for (const auto& [name, tensor] : tensors_of(module)) count += tensor.numel();
  return count;
}

Model model_of(const NetworkModule& module, const Game& game, const NetworkShape& shape) {
  Model model = {game, shape, std::vector<float>(count_weights(module))};
  for (const auto& [name, tensor] : tensors_of(module)) {
    if (!shape.is_gated())
      model.tensors.push_back({name, tensor.sizes().vec(), count_weights(model.tensors)});
  }

  save_weights(module, model);
  return model;
}

void load_weights(const Model& model, NetworkModule& module) {
  std::map<std::string, Tensor> tensors = tensors_of(module);
  const auto misfit = [&](const std::string& name, const std::string& fault) {
    return InputError("the weights do not fit this build's {} network for {}: the tensor {} {}",
                      model.shape.type, to_string(model.game), quote(name), fault);
  };
  const Tensor flat = torch::tensor(model.weights);
  for (const Parameter& parameter : layout_of(model)) {
    const auto found = tensors.extract(parameter.name);
    if (found.empty()) throw misfit(parameter.name, "has no place in it");
    if (const std::vector<int64_t> shape = found.mapped().sizes().vec(); shape != parameter.shape)
      throw misfit(parameter.name, fmt::format("is {}, and must be {}", parameter.shape, shape));
    found.mapped().copy_(part_of(flat, parameter));
  }
  if (!tensors.empty()) throw misfit(tensors.begin()->first, "is missing");
}

void save_weights(const NetworkModule& module, Model& model) {
  const std::map<std::string, Tensor> tensors = tensors_of(module);
  for (const Parameter& parameter : layout_of(model))
    part_of(wrap(model.weights), parameter).copy_(tensors.at(parameter.name));
}

}  // namespace kalaha
