#include "models/model.h"

#include <fmt/ranges.h>

#include <cmath>
#include <span>

#include "models/weights.h"
#include "support/formats/checksum.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

float initial_spread(const Parameter& parameter) {
  if (parameter.name.ends_with(".bias")) return 0;
  if (parameter.name.starts_with("embedding.")) return 0.1F;
  // Each block starts close to doing nothing, and the head close to saying nothing.
  const float gain = parameter.name.ends_with(".in.weight") ? 1.0F : 0.2F;
  return gain / std::sqrt(static_cast<float>(parameter.rows()));
}

}  // namespace

std::vector<Parameter> layout_of(const Model& model) {
  return model.shape.is_gated() ? gated_layout(model.game, model.shape) : model.tensors;
}

void check_same_tensors(const Model& model, const std::vector<Parameter>& of_module) {
  const auto shape_in = [](const std::vector<Parameter>& layout, const std::string& name) {
    const auto found = std::ranges::find(layout, name, &Parameter::name);
    return found == layout.end() ? "missing" : fmt::format("{}", found->shape);
  };
  if (model.tensors == of_module) return;
  for (const auto* layout : {&model.tensors, &of_module}) {
    for (const Parameter& part : *layout) {
      const std::string stored = shape_in(model.tensors, part.name);
      if (const std::string given = shape_in(of_module, part.name); given != stored) {
        throw InputError(
            "this is not the module that was trained: the tensor {} is {} in the run, and {} in "
            "the module",
            quote(part.name), stored, given);
      }
    }
  }
}

void refuse_module(const NetworkShape& shape) {
  if (!shape.is_module()) return;
  throw InputError(
      "this needs the module: the network is a PyTorch module of your own, and a run stores only "
      "its weights. In Python, kalaha.Run(path, network=module).agent() plays it, and "
      "kalaha.train(..., network=module) trains it");
}

void require_gated(const Model& model, std::string_view form) {
  if (model.shape.is_gated()) return;
  refuse_module(model.shape);
  throw InputError(
      "{} cannot hold a network of the type {}: it is written out by hand for the type gated, and "
      "other types exist only as LibTorch modules",
      form, model.shape.type);
}

Model initial_model(const Game& game, const NetworkShape& shape, Random random) {
  Model model = {game, shape, {}};
  for (const Parameter& parameter : gated_layout(game, shape)) {
    const float spread = initial_spread(parameter);
    for (size_t i = 0; i < parameter.size(); ++i) model.weights.push_back(spread * random.normal());
  }
  return model;
}

Model with_stones(const Model& model, int stones, const std::vector<int>& more_stones) {
  Model adapted = model;
  adapted.game.stones = stones;
  adapted.shape.more_stones = more_stones;
  if (!model.shape.is_gated()) return adapted;
  adapted.weights.clear();
  const Encoder from(model.game, model.shape);
  const Encoder to(adapted.game, adapted.shape);
  const auto row = [&](int index) {
    return model.weights.begin() + ptrdiff_t{index} * model.shape.width;
  };
  for (int input = 0; input < to.inputs(); ++input) {
    for (int value = 0; value < to.first_row(input + 1) - to.first_row(input); ++value) {
      const int source =
          std::clamp(from.first_row(input) + value - to.zero_of(input) + from.zero_of(input),
                     from.first_row(input), from.first_row(input + 1) - 1);
      adapted.weights.insert(adapted.weights.end(), row(source), row(source + 1));
    }
  }
  adapted.weights.insert(adapted.weights.end(), row(from.rows()), model.weights.end());
  return adapted;
}

Model starting_with(const Model& model, int stones) {
  if (stones == model.game.stones) return model;
  std::vector<int> others = known_stones(model.game, model.shape);
  if (std::erase(others, stones) > 0) return with_stones(model, stones, others);
  throw InputError(
      "the model has not learned {} stones a pit (it knows {}); network.init trains it on", stones,
      fmt::join(others, ", "));
}

Model grown(const Model& model, int width, int blocks, Random random) {
  NetworkShape shape = model.shape;
  shape.width = width;
  shape.blocks = blocks;
  Model larger = initial_model(model.game, shape, random);
  larger.games = model.games;
  const int narrow = model.shape.width;
  const std::vector<Parameter> old_parts = gated_layout(model.game, model.shape);
  for (const Parameter& part : gated_layout(larger.game, larger.shape)) {
    const auto old = std::ranges::find(old_parts, part.name, &Parameter::name);
    const bool is_new = old == old_parts.end();
    if (is_new && !part.name.ends_with(".out.weight")) continue;
    // The columns of the old units take nothing from any new one.
    for (int row = 0; row < part.rows(); ++row) {
      for (int column = 0; column < (is_new ? narrow : old->columns()); ++column) {
        const int place = column / narrow * width + column % narrow;
        larger.weights[part.offset + size_t(row * part.columns() + place)] =
            is_new || row >= old->rows()
                ? 0
                : model.weights[old->offset + size_t(row * old->columns() + column)];
      }
    }
  }
  return larger;
}

Model with_doubt(Model model, bool has_doubt) {
  model.shape.has_doubt = has_doubt;
  model.weights.resize(count_weights(gated_layout(model.game, model.shape)));
  return model;
}

std::vector<float> folded_embedding(const Model& model) {
  const Encoder encoder(model.game, model.shape);
  const int width = model.shape.width;
  const Weights weights = weights_of(model);
  const std::span<const float> slopes = weights.slope.numbers;
  std::vector<float> table = weights.table.copy();
  for (int input = 0; input < encoder.inputs(); ++input) {
    for (int row = encoder.first_row(input); row < encoder.first_row(input + 1); ++row) {
      const float factor = encoder.slope_factor(input, row - encoder.first_row(input));
      for (int i = 0; i < width; ++i) table[row * width + i] += factor * slopes[input * width + i];
    }
  }
  return table;
}

uint32_t checksum_of(const Model& model) {
  std::string layout = fmt::format("{} {} {} {}", to_string(model.game), model.shape.width,
                                   model.shape.blocks, int(model.shape.value));
  if (!model.shape.is_gated()) layout += model.shape.type;
  for (const auto& [key, value] : model.shape.keys) layout += fmt::format(" {}={}", key, value);
  return crc32c(bytes_of(model.weights), crc32c(layout));
}

DeclaredGame game_declared_by(const Model& model, std::string name) {
  return {std::move(name), model.game, known_stones(model.game, model.shape)};
}

}  // namespace kalaha
