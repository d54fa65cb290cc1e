#include "env/notation.h"

#include <fmt/ranges.h>

#include "support/error.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

std::vector<std::string_view> split_fields(std::string_view line) {
  return words(line, ",;\t \"'[]()|");
}

void check_position_length(const Rules& rules, int64_t count) {
  if (count == places_of(rules)) return;
  const std::string fault =
      fmt::format("a position with {} pits a side has {} numbers, and this has {}", rules.pits(),
                  places_of(rules), count);
  if (count % 2 == 0 && count >= 4 && count <= kMaxPlaces) throw OtherBoard(fault, count / 2 - 1);
  throw InputError("{}", fault);
}

static int parse_stones(size_t place, std::string_view text) {
  return in_context(fmt::format("number {} of the position", place + 1),
                    [&] { return parse_int(text, 0, kMaxStones); });
}

Position position_of(const Rules& rules, std::span<const int64_t> numbers) {
  check_position_length(rules, std::ssize(numbers));
  const int pits = rules.pits();
  Position position;
  int total = 0;
  for (int place = 0; place < places_of(rules); ++place) {
    // The parser has the words for a number that is out of range.
    const int stones = numbers[place] >= 0 && numbers[place] <= kMaxStones
                           ? static_cast<int>(numbers[place])
                           : parse_stones(place, std::to_string(numbers[place]));
    const int pit = place <= pits ? place : place - pits - 1;
    Side& side = place <= pits ? position.own : position.opponent;
    side += pit == pits ? in_store(stones) : in_pit(pit, stones);
    total += stones;
  }
  if (total == 0 || total > kMaxStones) {
    throw InputError("a position holds 1 to {} stones, and this holds {}", kMaxStones, total);
  }
  return position.is_over() ? collect_leftovers(rules, position) : position;
}

Position parse_position(const Rules& rules, std::span<const std::string_view> fields) {
  check_position_length(rules, std::ssize(fields));
  std::array<int64_t, kMaxPlaces> numbers{};
  for (size_t i = 0; i < fields.size(); ++i) numbers[i] = parse_stones(i, fields[i]);
  return position_of(rules, std::span(numbers).first(fields.size()));
}

Position parse_position(const Rules& rules, std::string_view text) {
  const std::vector<std::string_view> fields = split_fields(text);
  return parse_position(rules, fields);
}

std::string to_string(const Rules& rules, Position position) {
  std::array<int, kMaxPlaces> numbers{};
  write_numbers(rules, position, numbers.data());
  return fmt::format("{}", fmt::join(std::span(numbers).first(places_of(rules)), ","));
}

void check_fits(const Rules& rules, Position position) {
  int stones = 0;
  for (int place = 0; place <= kMaxPits; ++place) {
    const int here = stones_in(position.own, place) + stones_in(position.opponent, place);
    if (here > 0 && place >= rules.pits() && place < kMaxPits) {
      throw InputError("the position has stones in pit {}, and the board has {} pits", place + 1,
                       rules.pits());
    }
    stones += here;
  }
  if (stones > kMaxStones) throw InputError("the position has more than {} stones", kMaxStones);
}

void check_not_over(Position position) {
  if (position.is_over()) throw InputError("the game is over, so there is no move");
}

std::string illegal_action(const Rules& rules, Position position, int64_t action) {
  return fmt::format("the illegal action '{}' in the position {} ({}actions count from 0 to {})",
                     action, to_string(rules, position),
                     action >= 0 && action < rules.pits() ? "that pit is empty; " : "",
                     rules.pits() - 1);
}

void check_action(const Rules& rules, Position position, int64_t action) {
  check_not_over(position);
  if (!is_legal(position, action))
    throw InputError("cannot play {}", illegal_action(rules, position, action));
}

std::vector<int> parse_moves(const Rules& rules, std::string_view text) {
  std::vector<int> pits;
  for (const std::string_view field : split_fields(text)) {
    pits.push_back(in_context(fmt::format("move {}", pits.size() + 1),
                              [&] { return parse_int(field, 1, rules.pits()) - 1; }));
  }
  return pits;
}

std::string moves_to_string(std::span<const int> pits) {
  std::string text;
  for (const int pit : pits) text += fmt::format("{}{}", text.empty() ? "" : ",", pit + 1);
  return text;
}

int parse_seat(std::string_view text) { return int(parse_choice(text, {"first", "second"})); }

std::string to_string(Next next) {
  if (next == Next::kOver) return "over";
  return next == Next::kAgain ? "again" : "turn";
}

}  // namespace kalaha
