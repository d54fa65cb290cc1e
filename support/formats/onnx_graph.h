// Writes an ONNX model. The field numbers are those of onnx.proto.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "support/formats/protobuf.h"

namespace kalaha {

/// A value in the graph is known by its name, which the methods that make one return.
class OnnxGraph {
 public:
  enum class Type : uint8_t { kFloat = 1, kInt32 = 6, kInt64 = 7 };
  using Shape = std::vector<int64_t>;

  /// The first dimension of an input or an output is the batch, and `rest` has the others.
  std::string input(const std::string& name, Type type, const Shape& rest);
  void output(const std::string& name, const std::string& value, const Shape& rest);

  std::string floats(std::span<const float> numbers, const Shape& shape);
  std::string integers(const std::vector<int32_t>& numbers);
  std::string scalar(float number) { return floats({&number, 1}, {}); }

  std::string node(const std::string& operation, const std::vector<std::string>& inputs,
                   const std::map<std::string, int64_t>& attributes = {});
  std::string cast(const std::string& value, Type type) {
    return node("Cast", {value}, {{"to", int64_t(type)}});
  }
  /// Over the dimension after the batch.
  std::string sum(const std::string& value, bool keep_dimension);

  /// The bytes of the file.
  std::string model(const std::string& description,
                    const std::map<std::string, std::string>& metadata) const;

 private:
  std::string constant(Type type, std::string_view bytes, const Shape& shape);
  void add_node(const std::string& operation, const std::vector<std::string>& inputs,
                const std::map<std::string, int64_t>& attributes, const std::string& result);

  ProtoMessage graph_;
  int values_ = 0;
};

}  // namespace kalaha
