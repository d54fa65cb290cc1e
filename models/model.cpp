#include "models/model.h"

#include <fmt/ranges.h>

#include <cmath>
#include <cstring>
#include <span>

#include "models/weights.h"
#include "support/formats/tensor_file.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

constexpr FileFormat kModelFormat = {"kalaha-model", 1};
constexpr uint64_t kMaxModelBytes = uint64_t{512} << 20;

float initial_spread(const Parameter& parameter) {
  if (parameter.name.ends_with(".bias")) return 0;
  if (parameter.name.starts_with("embedding.")) return 0.1F;
  // Each block starts close to doing nothing, and the head close to saying nothing.
  const float gain = parameter.name.ends_with(".in.weight") ? 1.0F : 0.2F;
  return gain / std::sqrt(static_cast<float>(parameter.rows));
}

NetworkShape read_shape(const TensorFile& file) {
  const bool has_more = file.metadata.contains("more_stones");
  return parse_shape(file.text("width"), file.text("blocks"), file.text("value"),
                     has_more ? file.text("more_stones") : "");
}

}  // namespace

Model initial_model(const Game& game, const NetworkShape& shape, Random random) {
  Model model = {game, shape, {}};
  for (const Parameter& parameter : parameters_of(game, shape)) {
    const float spread = initial_spread(parameter);
    for (size_t i = 0; i < parameter.size(); ++i) model.weights.push_back(spread * random.normal());
  }
  return model;
}

Model with_stones(const Model& model, int stones, const std::vector<int>& more_stones) {
  Model adapted = {{model.game.rules, stones}, model.shape, {}, model.games};
  adapted.shape.more_stones = more_stones;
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

std::string serialize(const Model& model) {
  TensorFile file;
  file.metadata = {{"game", to_string(model.game)},
                   {"width", std::to_string(model.shape.width)},
                   {"blocks", std::to_string(model.shape.blocks)},
                   {"value", value_kind_names()[size_t(model.shape.value)]},
                   {"games", std::to_string(model.games)}};
  if (!model.shape.more_stones.empty())
    file.metadata["more_stones"] = fmt::format("{}", fmt::join(model.shape.more_stones, ","));
  for (const Parameter& parameter : parameters_of(model.game, model.shape)) {
    const auto weights = std::span(model.weights).subspan(parameter.offset, parameter.size());
    file.tensors[parameter.name] = {"F32", stored_shape(parameter), bytes_of(weights)};
  }
  return serialize(file, kModelFormat);
}

Model parse_model(std::string_view bytes) {
  const TensorFile file = parse_tensor_file(bytes, kModelFormat);
  Model model = {parse_game(file.text("game")),
                 read_shape(file),
                 {},
                 parse_integer(file.text("games"), 0, INT64_MAX)};
  for (const Parameter& parameter : parameters_of(model.game, model.shape)) {
    const TensorView& tensor = file.tensor(parameter.name);
    if (tensor.dtype != "F32" || tensor.shape != stored_shape(parameter) ||
        tensor.bytes.size() != parameter.size() * sizeof(float)) {
      throw InputError("its tensor '{}' does not fit the network's shape", parameter.name);
    }
    model.weights.resize(parameter.offset + parameter.size());
    std::memcpy(&model.weights[parameter.offset], tensor.bytes.data(), tensor.bytes.size());
  }
  for (const float weight : model.weights) {
    if (!std::isfinite(weight)) throw InputError("it holds weights that are not finite");
  }
  return model;
}

GameCarrier carrier_of(const Model& model, std::string name) {
  return {std::move(name), model.game, known_stones(model.game, model.shape)};
}

Model load_model(const Path& path) {
  const Path file = is_folder(path) ? path / kModelFileName : path;
  const std::string bytes = read_file(file, kMaxModelBytes);
  return in_context("cannot use the model " + show(file), [&] { return parse_model(bytes); });
}

}  // namespace kalaha
