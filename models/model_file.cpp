// A model as a safetensors file. docs/formats.md describes it.
#include <fmt/ranges.h>

#include <Eigen/Core>
#include <cstring>
#include <span>

#include "models/model.h"
#include "support/formats/tensor_file.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

// A file has the lowest version that can hold it. The second adds 16-bit weights, the third other
// types of network than gated, and the fourth doubt.
constexpr FileFormat kFloatFormat = {"kalaha-model", 1};
constexpr FileFormat kHalfFormat = {"kalaha-model", 2};
constexpr FileFormat kAnyTypeFormat = {"kalaha-model", 3};
constexpr FileFormat kDoubtFormat = {"kalaha-model", 4};
/// In the metadata, before each key that a type of network declares.
constexpr std::string_view kKeyPrefix = "network.";
constexpr uint64_t kMaxModelBytes = uint64_t{512} << 20;

using Halves = Eigen::Array<Eigen::half, Eigen::Dynamic, 1>;

auto array_of(const Model& model) {
  return Eigen::ArrayXf::Map(model.weights.data(), std::ssize(model.weights));
}

NetworkShape read_shape(const TensorFile& file) {
  const bool has_more = file.metadata.contains("more_stones");
  NetworkShape shape = parse_shape(file.text("width"), file.text("blocks"), file.text("value"),
                                   has_more ? file.text("more_stones") : "");
  if (file.metadata.contains("type")) shape.type = printable(file.text("type"));
  shape.has_doubt = file.metadata.contains("doubt");
  for (const auto& entry : file.metadata) {
    if (shape.is_gated() || !entry.first.starts_with(kKeyPrefix)) continue;
    const std::string key = printable(entry.first.substr(kKeyPrefix.size()));
    shape.keys[key] =
        in_context(key, [&] { return parse_real(entry.second, -HUGE_VAL, HUGE_VAL); });
  }
  return shape;
}

/// Only the module knows which tensors it needs, so they are taken as the file has them.
std::vector<Parameter> tensors_in(const TensorFile& file) {
  std::vector<Parameter> layout;
  for (const auto& [name, tensor] : file.tensors) {
    double size = 1;  // It cannot overflow.
    for (const int64_t extent : tensor.shape) size *= double(extent);
    if (!(size >= 1 && size <= double(tensor.bytes.size())))
      throw InputError("its tensor {} has the wrong size", quote(name));
    layout.push_back({name, tensor.shape, count_weights(layout)});
  }
  return layout;
}

template <class Number>
std::string file_of(const Model& model, std::span<const Number> weights, const std::string& type,
                    FileFormat format) {
  TensorFile file;
  file.metadata = {{"game", to_string(model.game)},
                   {"width", std::to_string(model.shape.width)},
                   {"blocks", std::to_string(model.shape.blocks)},
                   {"value", value_kind_names()[size_t(model.shape.value)]},
                   {"games", std::to_string(model.games)}};
  if (!model.shape.more_stones.empty())
    file.metadata["more_stones"] = fmt::format("{}", fmt::join(model.shape.more_stones, ","));
  if (!model.shape.is_gated()) file.metadata["type"] = model.shape.type;
  if (model.shape.has_doubt) file.metadata["doubt"] = "true";
  for (const auto& [key, value] : model.shape.keys)
    file.metadata[std::string(kKeyPrefix) + key] = fmt::format("{}", value);
  for (const Parameter& parameter : layout_of(model)) {
    file.tensors[parameter.name] = {type, parameter.shape,
                                    bytes_of(weights.subspan(parameter.offset, parameter.size()))};
  }
  if (!model.shape.is_gated()) format = kAnyTypeFormat;
  return serialize(file, model.shape.has_doubt ? kDoubtFormat : format);
}

void append_weights(const TensorView& tensor, const Parameter& parameter,
                    std::vector<float>& weights) {
  const bool in_halves = tensor.dtype == "F16";
  if ((!in_halves && tensor.dtype != "F32") || tensor.shape != parameter.shape ||
      tensor.bytes.size() != parameter.size() * (in_halves ? sizeof(Eigen::half) : sizeof(float))) {
    throw InputError("its tensor {} does not fit the network's shape", quote(parameter.name));
  }
  weights.resize(parameter.offset + parameter.size());
  auto part = Eigen::ArrayXf::Map(&weights[parameter.offset], Eigen::Index(parameter.size()));
  Halves halves(in_halves ? part.size() : 0);
  std::memcpy(in_halves ? static_cast<void*>(halves.data()) : part.data(), tensor.bytes.data(),
              tensor.bytes.size());
  if (in_halves) part = halves.cast<float>();
  if (!part.allFinite()) throw InputError("it holds weights that are not finite");
}

}  // namespace

std::string serialize(const Model& model) {
  return file_of<float>(model, model.weights, "F32", kFloatFormat);
}

std::string serialize_in_halves(const Model& model) {
  const Halves halves = array_of(model).cast<Eigen::half>();
  if (!halves.cast<float>().allFinite())
    throw InputError("the model has weights that are too large for 16 bits");
  return file_of<Eigen::half>(model, {halves.data(), model.weights.size()}, "F16", kHalfFormat);
}

std::vector<uint16_t> exact_halves(const Model& model) {
  std::vector<uint16_t> bits;
  for (const float weight : model.weights) {
    const Eigen::half half(weight);
    if (float(half) != weight) return {};
    bits.push_back(Eigen::numext::bit_cast<uint16_t>(half));
  }
  return bits;
}

Model parse_model(std::string_view bytes) {
  const TensorFile file = parse_tensor_file(bytes, kDoubtFormat);
  Model model = {parse_game(file.text("game")),
                 read_shape(file),
                 {},
                 parse_integer(file.text("games"), 0, INT64_MAX)};
  if (!model.shape.is_gated()) model.tensors = tensors_in(file);
  const std::vector<Parameter> layout = layout_of(model);
  model.weights.reserve(std::min(count_weights(layout), bytes.size()));
  for (const Parameter& parameter : layout) {
    const TensorView& tensor = file.tensor(parameter.name);
    append_weights(tensor, parameter, model.weights);
    model.read_from_halves |= tensor.dtype == "F16";
  }
  return model;
}

void check_can_be_stored(const Model& model) {
  const std::string bytes = serialize(model);
  if (bytes.size() > kMaxModelBytes)
    throw InputError("it takes {}, and a model file at most {}", format_size(bytes.size()),
                     format_size(kMaxModelBytes));
  parse_model(bytes);
}

Model load_model(const Path& path) {
  const Path file = is_folder(path) ? path / kModelFileName : path;
  const std::string bytes = read_file(file, kMaxModelBytes);
  return in_context("cannot use the model " + show(file), [&] { return parse_model(bytes); });
}

}  // namespace kalaha
