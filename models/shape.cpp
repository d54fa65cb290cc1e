#include "models/shape.h"

#include <fmt/format.h>

#include <set>

#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {

std::vector<int> known_stones(const Game& game, const NetworkShape& shape) {
  std::set<int> counts(shape.more_stones.begin(), shape.more_stones.end());
  counts.insert(game.stones);
  return {counts.begin(), counts.end()};
}

std::vector<int> parse_stone_counts(const std::vector<std::string>& items) {
  std::set<int> counts;
  for (const std::string& item : items) counts.insert(parse_int(item, 1, kMaxStonesPerPit));
  return {counts.begin(), counts.end()};
}

NetworkShape parse_shape(std::string_view width, std::string_view blocks, std::string_view value,
                         std::string_view more_stones) {
  const std::vector<std::string_view> counts = words(more_stones, ",");
  NetworkShape shape = {
      in_context("width", [&] { return parse_int(width, kWidthStep, kMaxWidth); }),
      in_context("blocks", [&] { return parse_int(blocks, 0, kMaxBlocks); }),
      in_context("value", [&] { return ValueKind(parse_choice(value, value_kind_names())); }),
      in_context("more_stones",
                 [&] { return parse_stone_counts({counts.begin(), counts.end()}); })};
  if (shape.width % kWidthStep != 0)
    throw InputError("width: {} is not a multiple of {}", shape.width, kWidthStep);
  return shape;
}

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

std::vector<int64_t> stored_shape(const Parameter& parameter) {
  if (parameter.name.ends_with(".bias")) return {parameter.columns};
  return {parameter.rows, parameter.columns};
}

std::vector<Parameter> parameters_of(const Game& game, const NetworkShape& shape) {
  std::vector<Parameter> parameters;
  size_t offset = 0;
  const auto add = [&](std::string name, int rows, int columns) {
    parameters.push_back({std::move(name), rows, columns, offset});
    offset += parameters.back().size();
  };
  const Encoder encoder(game, shape);
  add("embedding.table", encoder.rows(), shape.width);
  add("embedding.slope", encoder.inputs(), shape.width);
  for (int block = 0; block < shape.blocks; ++block) {
    add(fmt::format("blocks.{}.in.weight", block), shape.width, 2 * shape.width);
    add(fmt::format("blocks.{}.in.bias", block), 1, 2 * shape.width);
    add(fmt::format("blocks.{}.out.weight", block), shape.width, shape.width);
  }
  add("head.weight", shape.width, game.rules.pits() + 1);
  add("head.bias", 1, game.rules.pits() + 1);
  return parameters;
}

size_t count_weights(const Game& game, const NetworkShape& shape) {
  const Parameter last = parameters_of(game, shape).back();
  return last.offset + last.size();
}

}  // namespace kalaha
