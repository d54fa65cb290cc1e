// What a network sees of a position.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "models/shape.h"

namespace kalaha {

/// An input's value is multiplied by this before it meets its slope.
constexpr float kSlopeScale = 0.25F;
/// Captures larger than this look alike in the capture inputs; the pit inputs still differ.
constexpr int kLargestCapture = 15;
/// With relays, those inputs are the stones that a move stores, up to this. A move that ends in the
/// store has this added.
constexpr int kLargestYield = 10;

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
  int pits() const { return rules_.pits(); }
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

}  // namespace kalaha
