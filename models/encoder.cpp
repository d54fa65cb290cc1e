#include "models/encoder.h"

namespace kalaha {

Encoder::Encoder(const Game& game, const NetworkShape& shape)
    : rules_(game.rules),
      total_(Game{game.rules, known_stones(game, shape).back()}.total_stones()),
      inputs_(4 * game.rules.pits() + int(shape.value == ValueKind::kOutcome)) {
  for (int input = 0; input < inputs_; ++input) {
    int largest = 2 * total_;
    if (input < 4 * rules_.pits()) largest = kLargestCapture;
    if (input < 2 * rules_.pits()) largest = total_;
    first_rows_[input + 1] = first_rows_[input] + largest + 1;
  }
}

/// No small network can work out where a relay ends, so it is told.
int Encoder::yield_of_relay(Position position, int pit) const {
  if (stones_in(position.own, pit) == 0) return 0;
  const Sowing& sowing = rules_.sowing(pit, stones_in(position.own, pit));
  Position board = {position.own + sowing.own, position.opponent + sowing.opponent};
  const int landing = rules_.sow_on(&sowing, board.own, board.opponent);
  if (landing < Sowing::kInStore) capture(rules_, board, landing);
  const int stored = store_of(board.own) - store_of(position.own);
  return landing == Sowing::kInStore ? std::min(kLargestYield + stored, kLargestCapture)
                                     : std::min(stored, kLargestYield);
}

void Encoder::write_inputs(std::span<const Position> positions, int32_t* rows,
                           float* factors) const {
  for (const Position position : positions) {
    Values values;
    encode(position, values);
    for (int input = 0, inputs = inputs_; input < inputs; ++input) {
      *rows++ = first_row(input) + values[input];
      *factors++ = slope_factor(input, values[input]);
    }
  }
}

}  // namespace kalaha
