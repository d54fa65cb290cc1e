// The network's architecture: what it sees, and which weights it has.
//
//   h = the sum over inputs of embedding.table[row of (input, its value)] + value * embedding.slope
//   for each block:  [a, b] = h * in.weight + in.bias;  h += (relu(a) * b) * out.weight
//   [move logits, value / kValueScale] = h * head.weight + head.bias
#pragma once

#include <algorithm>
#include <array>
#include <span>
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
/// An input's value is multiplied by this before it meets its slope.
constexpr float kSlopeScale = 0.25F;
/// Captures larger than this look alike in the capture inputs; the pit inputs still differ.
constexpr int kLargestCapture = 15;
/// With relays, those inputs are the stones that a move stores, up to this. A move that ends in the
/// store has this added.
constexpr int kLargestYield = 10;

constexpr int kWidthStep = 16;
constexpr int kMaxWidth = 1024;
constexpr int kMaxBlocks = 32;

struct NetworkShape {
  int width = 64;  ///< A multiple of kWidthStep.
  int blocks = 3;
  ValueKind value = ValueKind::kMargin;
  /// Stones a pit of the other starts that it learns, beside its game's. In rising order.
  std::vector<int> more_stones = {};
  bool operator==(const NetworkShape&) const = default;
};

/// All the stone counts that a network knows, in rising order.
std::vector<int> known_stones(const Game& game, const NetworkShape& shape);
/// Reads the items of `NetworkShape::more_stones`.
std::vector<int> parse_stone_counts(const std::vector<std::string>& items);
/// Reads the fields, the last as a list with commas. Throws InputError.
NetworkShape parse_shape(std::string_view width, std::string_view blocks, std::string_view value,
                         std::string_view more_stones);

/// Turns positions into small whole numbers: the stones in each pit, what each move of either
/// player would capture (with relays, all that it would bring), and for an outcome network the
/// store lead.
class Encoder {
 public:
  static constexpr int kMaxInputs = 4 * kMaxPits + 1;
  using Values = std::array<int, kMaxInputs>;

  Encoder(const Game& game, const NetworkShape& shape);

  /// The largest count that has a value of its own.
  int total() const { return total_; }
  int inputs() const { return inputs_; }
  /// Rows of the embedding table. Input i with value v has row `first_row(i) + v`.
  int rows() const { return first_rows_[inputs_]; }
  int first_row(int input) const { return first_rows_[input]; }
  /// The value that stands for none: the store lead can be negative, so it is shifted.
  int zero_of(int input) const { return input == 4 * rules_.pits() ? total_ : 0; }
  /// What the slope of `input` is multiplied by.
  float slope_factor(int input, int value) const {
    return kSlopeScale * static_cast<float>(value - zero_of(input));
  }

  /// Every count that the game can reach has its own value; larger ones share the last.
  void encode(Position position, Values& values) const {
    const int pits = rules_.pits();
    for (int pit = 0; pit < pits; ++pit) {
      values[pit] = std::min(stones_in(position.own, pit), total_);
      values[pits + pit] = std::min(stones_in(position.opponent, pit), total_);
    }
    const auto describe_moves = [&](auto input_of) {
      for (int pit = 0; pit < pits; ++pit) {
        values[2 * pits + pit] = input_of(position, pit);
        values[3 * pits + pit] = input_of(position.flipped(), pit);
      }
    };
    if (rules_.has_relay()) {
      describe_moves([&](Position board, int pit) { return yield_of_relay(board, pit); });
    } else {
      describe_moves([&](Position board, int pit) { return capture_by(board, pit); });
    }
    const int last = 4 * pits;
    values[last] = lead_input(position);
  }

  /// For a learner: writes each input's row of the table, and the factor for its slope.
  void write_inputs(std::span<const Position> positions, int32_t* rows, float* factors) const;

  int lead_input(Position position) const {
    return std::clamp(position.store_lead(), -total_, total_) + total_;
  }

 private:
  int capture_by(Position position, int pit) const;
  int yield_of_relay(Position position, int pit) const;

  Rules rules_;
  int total_;
  int inputs_;
  std::array<int, kMaxInputs + 1> first_rows_{};
};

/// The stones opposite the landing pit, plus one, if the move ends in an empty pit; otherwise 0.
/// Branch-free, as the outcome is unpredictable.
inline int Encoder::capture_by(Position position, int pit) const {
  const Sowing& sowing = rules_.sowing(pit, stones_in(position.own, pit));
  const int landing = sowing.landing & 7;
  const int lands_alone = int(sowing.landing < Sowing::kInStore) &
                          int(stones_in(position.own + sowing.own, landing) == 1);
  const int opposite =
      stones_in(position.opponent + sowing.opponent, (rules_.pits() - 1 - landing) & 7);
  return lands_alone * std::min(opposite + 1, kLargestCapture);
}

/// One weight matrix inside the flat list of all weights, row by row. A bias has one row.
struct Parameter {
  std::string name;
  int rows;
  int columns;
  size_t offset;

  size_t size() const { return size_t(rows) * size_t(columns); }
};

/// As a model file has it: a bias is a vector there.
std::vector<int64_t> stored_shape(const Parameter& parameter);

/// In order: the embedding's table and slope; each block's in.weight, in.bias and out.weight; the
/// head's weight and bias. models/weights.h gives the same parts by name.
std::vector<Parameter> parameters_of(const Game& game, const NetworkShape& shape);
size_t count_weights(const Game& game, const NetworkShape& shape);

}  // namespace kalaha
