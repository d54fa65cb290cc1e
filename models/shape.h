// A network without its weights: its type, its size, and what its value means.
#pragma once

#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "env/position.h"

namespace kalaha {

/// What the value head predicts.
enum class ValueKind : uint8_t {
  kMargin,   ///< The mover's lead in the stones still to be won. The stores do not matter to it.
  kOutcome,  ///< Win, draw or loss, as in AlphaZero. It needs the stores as an input.
};

inline std::vector<std::string> value_kind_names() { return {"margin", "outcome"}; }

/// An outcome network counts a win as this many stones, so one search and one loss serve both.
constexpr float kWinWorth = 8;

/// Stones for each unit in which users give and get values.
constexpr float stones_per_unit(ValueKind kind) {
  return kind == ValueKind::kMargin ? 1 : kWinWorth;
}

/// All of a position that such a network sees, and so the key for a cache of its predictions.
constexpr Position seen_by_network(ValueKind kind, Position position) {
  return kind == ValueKind::kMargin ? position.without_stores() : position;
}

/// The most that a position can be worth to either player.
constexpr float value_limit(ValueKind kind, Position position) {
  return kind == ValueKind::kMargin ? static_cast<float>(position.stones_in_play()) : kWinWorth;
}

/// Stones for each unit of the value head's output.
constexpr float kValueScale = 4;

constexpr int kWidthStep = 16;
constexpr int kMaxWidth = 1024;
constexpr int kMaxBlocks = 32;

/// Our own type of network. It alone has forms that need no LibTorch.
constexpr std::string_view kGated = "gated";
/// A user's PyTorch module. Its file has only the weights, so whoever opens it brings the code.
constexpr std::string_view kModule = "module";

struct NetworkShape {
  int width = 64;  ///< A multiple of kWidthStep.
  int blocks = 3;
  ValueKind value = ValueKind::kMargin;
  /// Stones a pit of the other starts that it learns, beside its game's. In rising order.
  std::vector<int> more_stones = {};
  std::string type = std::string(kGated);
  std::map<std::string, double> keys = {};  ///< Those that the type declares, such as `kernel`.
  bool has_doubt = false;  ///< Whether it also predicts the error of its own value.

  bool is_gated() const { return type == kGated; }
  bool is_module() const { return type == kModule; }
  bool operator==(const NetworkShape&) const = default;
};

/// All the stone counts that a network knows, in rising order.
std::vector<int> known_stones(const Game& game, const NetworkShape& shape);
int parse_width(std::string_view text);
/// Reads the items of `NetworkShape::more_stones`.
std::vector<int> parse_stone_counts(const std::vector<std::string>& items);
/// Reads the fields, the last as a list with commas. Throws InputError.
NetworkShape parse_shape(std::string_view width, std::string_view blocks, std::string_view value,
                         std::string_view more_stones);

/// Such as `mlp, 2 blocks of 128`.
std::string to_string(const NetworkShape& shape);

/// One tensor inside the flat list of all weights.
struct Parameter {
  std::string name;
  std::vector<int64_t> shape;
  size_t offset;

  size_t size() const {
    return std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies());
  }
  /// As a matrix, which has one row if this is a vector.
  int columns() const { return static_cast<int>(shape.back()); }
  int rows() const { return static_cast<int>(size()) / columns(); }
  bool operator==(const Parameter&) const = default;
};

/// Those of a gated network, in order: the embedding's table and slope; each block's in.weight,
/// in.bias and out.weight; the head's weight and bias; and any doubt's weight and bias.
/// models/weights.h gives them by name.
std::vector<Parameter> gated_layout(const Game& game, const NetworkShape& shape);
size_t count_weights(const std::vector<Parameter>& layout);

}  // namespace kalaha
