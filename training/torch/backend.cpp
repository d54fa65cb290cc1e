// Chooses the learner, after trying the module out, so that a slip in a new one gets a clear error.
#include "training/torch/backend.h"

#include <ATen/Parallel.h>
#include <fmt/ranges.h>

#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/torch/batch.h"
#include "training/torch/device.h"
#include "training/torch/weights.h"

namespace kalaha {
namespace {

void check_module(const Game& game, const NetworkShape& shape) {
  constexpr int64_t kTrialBatch = 11;  // No other size is the same by chance.
  const std::vector positions(kTrialBatch, start_position(game));
  const Inputs inputs = inputs_of(positions, Encoder(game, shape), torch::kCPU);
  Outputs outputs;
  Outputs of_a_copy;
  try {
    const std::shared_ptr<NetworkModule> module = make_module(game, shape);
    const std::shared_ptr<NetworkModule> copy = make_module(game, shape);
    load_weights(model_of(*module, game, shape), *copy);
    module->eval();
    copy->eval();
    outputs = module->forward(inputs);
    of_a_copy = copy->forward(inputs);
  } catch (const c10::Error& error) {
    throw InputError("the {} network does not run: {}", shape.type, error.what_without_backtrace());
  }
  const auto check = [&](const char* name, const Tensor& tensor,
                         const std::vector<int64_t>& wanted) {
    if (tensor.defined() && tensor.sizes().vec() == wanted && tensor.isfinite().all().item<bool>())
      return;
    throw InputError(
        "for {} positions, the {} network's {} must be finite numbers of the shape {}; it gives {}",
        kTrialBatch, shape.type, name, wanted, tensor.sizes().vec());
  };
  check("logits", outputs.logits, {kTrialBatch, game.rules.pits()});
  check("value", outputs.value, {kTrialBatch});
  if (shape.has_doubt) {
    in_context("unless network.doubt is false",
               [&] { check("log_doubt", outputs.log_doubt, {kTrialBatch}); });
  }
  if (!outputs.logits.allclose(of_a_copy.logits, 1e-4, 1e-5) ||
      !outputs.value.allclose(of_a_copy.value, 1e-4, 1e-5)) {
    throw InputError(
        "two {} networks with the same weights give different outputs; each layer needs "
        "register_module, each weight register_parameter, and dropout must follow is_training()",
        shape.type);
  }
}

/// Whoever changed gated.cpp would otherwise train the twins, and never know.
bool twins_match_the_module() {
  const Game game;
  const NetworkShape shape = {.width = kWidthStep, .blocks = 2, .has_doubt = true};
  const Model model = initial_model(game, shape, Random(1));
  const Position start = start_position(game);
  Prediction twin;
  Prediction module;
  float_network(model)->evaluate({&start, 1}, {&twin, 1});
  try {
    module_on_cpu(model, Batches::kAsGiven)->evaluate({&start, 1}, {&module, 1});
  } catch (const InputError&) {
    return false;
  }
  return std::max({std::abs(twin.value - module.value), std::abs(twin.logits[0] - module.logits[0]),
                   std::abs(twin.log_doubt - module.log_doubt)}) < 1e-4;
}

}  // namespace

std::unique_ptr<Learner> make_torch_learner(const Config& config, Cluster& cluster) {
  refuse_module(config.network);
  refuse_own_loss(config);
  at::set_num_threads(1);  // The threads are ours to share out.
  if (!config.network.is_gated()) {
    check_module(config.game, config.network);
    return make_plain_learner(config, cluster);
  }
  if (static const bool twins_match = twins_match_the_module(); !twins_match) {
    throw InputError(
        "the gated module has been changed, but its 8-bit and fused twins would run in its place; "
        "make the change in a new type of network");
  }
  return choose_device(config, cluster).is_cpu() ? make_fused_learner(config, cluster)
                                                 : make_plain_learner(config, cluster);
}

}  // namespace kalaha
