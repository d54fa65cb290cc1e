#include "models/shape.h"

#include <fmt/format.h>

#include <set>

#include "models/encoder.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

std::vector<int> known_stones(const Game& game, const NetworkShape& shape) {
  std::set<int> counts(shape.more_stones.begin(), shape.more_stones.end());
  counts.insert(game.stones);
  return {counts.begin(), counts.end()};
}

int parse_width(std::string_view text) {
  const int width = parse_int(text, kWidthStep, kMaxWidth);
  if (width % kWidthStep == 0) return width;
  throw InputError("expected a multiple of {}, got {}", kWidthStep, width);
}

std::vector<int> parse_stone_counts(const std::vector<std::string>& items) {
  std::set<int> counts;
  for (const std::string& item : items) counts.insert(parse_int(item, 1, kMaxStonesPerPit));
  return {counts.begin(), counts.end()};
}

NetworkShape parse_shape(std::string_view width, std::string_view blocks, std::string_view value,
                         std::string_view more_stones) {
  const std::vector<std::string_view> counts = words(more_stones, ",");
  return {in_context("width", [&] { return parse_width(width); }),
          in_context("blocks", [&] { return parse_int(blocks, 0, kMaxBlocks); }),
          in_context("value", [&] { return ValueKind(parse_choice(value, value_kind_names())); }),
          in_context("more_stones",
                     [&] { return parse_stone_counts({counts.begin(), counts.end()}); })};
}

std::string to_string(const NetworkShape& shape) {
  std::string text =
      fmt::format("{}, {} of {}", shape.type, counted(shape.blocks, "block"), shape.width);
  for (const auto& [key, value] : shape.keys) text += fmt::format(", {} {}", key, value);
  return text;
}

std::vector<Parameter> gated_layout(const Game& game, const NetworkShape& shape) {
  std::vector<Parameter> layout;
  const auto add = [&](std::string name, std::vector<int64_t> sizes) {
    layout.push_back({std::move(name), std::move(sizes), count_weights(layout)});
  };
  const Encoder encoder(game, shape);
  const int64_t width = shape.width;
  add("embedding.table", {encoder.rows(), width});
  add("embedding.slope", {encoder.inputs(), width});
  for (int block = 0; block < shape.blocks; ++block) {
    add(fmt::format("blocks.{}.in.weight", block), {width, 2 * width});
    add(fmt::format("blocks.{}.in.bias", block), {2 * width});
    add(fmt::format("blocks.{}.out.weight", block), {width, width});
  }
  add("head.weight", {width, game.rules.pits() + 1});
  add("head.bias", {game.rules.pits() + 1});
  if (shape.has_doubt) {
    add("doubt.weight", {width, 1});
    add("doubt.bias", {1});
  }
  return layout;
}

size_t count_weights(const std::vector<Parameter>& layout) {
  return layout.empty() ? 0 : layout.back().offset + layout.back().size();
}

}  // namespace kalaha
