#include "support/formats/onnx_graph.h"

namespace kalaha {
namespace {

/// From 2020, so that old runtimes load it too.
constexpr int kIrVersion = 7;
constexpr int kOperatorSet = 13;
constexpr int kIntegerAttribute = 2;

ProtoMessage value_info(const std::string& name, OnnxGraph::Type type,
                        const OnnxGraph::Shape& rest) {
  ProtoMessage shape;
  shape.message(1, ProtoMessage().text(2, "batch"));
  for (const int64_t size : rest) shape.message(1, ProtoMessage().integer(1, size));
  const ProtoMessage tensor = ProtoMessage().integer(1, int64_t(type)).message(2, shape);
  return ProtoMessage().text(1, name).message(2, ProtoMessage().message(1, tensor));
}

}  // namespace

std::string OnnxGraph::input(const std::string& name, Type type, const Shape& rest) {
  graph_.message(11, value_info(name, type, rest));
  return name;
}

void OnnxGraph::output(const std::string& name, const std::string& value, const Shape& rest) {
  add_node("Identity", {value}, {}, name);
  graph_.message(12, value_info(name, Type::kFloat, rest));
}

std::string OnnxGraph::constant(Type type, std::string_view bytes, const Shape& shape) {
  std::string name = "constant_" + std::to_string(++values_);
  ProtoMessage tensor;
  for (const int64_t size : shape) tensor.integer(1, size);
  graph_.message(5, tensor.integer(2, int64_t(type)).text(8, name).text(9, bytes));
  return name;
}

std::string OnnxGraph::floats(std::span<const float> numbers, const Shape& shape) {
  return constant(Type::kFloat, bytes_of(numbers), shape);
}

std::string OnnxGraph::integers(const std::vector<int32_t>& numbers) {
  return constant(Type::kInt32, bytes_of(numbers), {std::ssize(numbers)});
}

std::string OnnxGraph::sum(const std::string& value, bool keep_dimension) {
  const std::string axes = constant(Type::kInt64, bytes_of(std::array<int64_t, 1>{1}), {1});
  return node("ReduceSum", {value, axes}, {{"keepdims", int64_t{keep_dimension}}});
}

std::string OnnxGraph::node(const std::string& operation, const std::vector<std::string>& inputs,
                            const std::map<std::string, int64_t>& attributes) {
  std::string name = operation + "_" + std::to_string(++values_);
  add_node(operation, inputs, attributes, name);
  return name;
}

void OnnxGraph::add_node(const std::string& operation, const std::vector<std::string>& inputs,
                         const std::map<std::string, int64_t>& attributes,
                         const std::string& result) {
  ProtoMessage message;
  for (const std::string& name : inputs) message.text(1, name);
  message.text(2, result).text(3, result).text(4, operation);
  for (const auto& [name, number] : attributes) {
    message.message(5,
                    ProtoMessage().text(1, name).integer(3, number).integer(20, kIntegerAttribute));
  }
  graph_.message(1, message);
}

std::string OnnxGraph::model(const std::string& description,
                             const std::map<std::string, std::string>& metadata) const {
  ProtoMessage message;
  message.integer(1, kIrVersion).text(2, "kalaha").text(6, description);
  message.message(7, ProtoMessage(graph_).text(2, "kalaha"));
  message.message(8, ProtoMessage().text(1, "").integer(2, kOperatorSet));
  for (const auto& [key, value] : metadata)
    message.message(14, ProtoMessage().text(1, key).text(2, value));
  return message.bytes();
}

}  // namespace kalaha
