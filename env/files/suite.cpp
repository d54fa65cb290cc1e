#include "env/files/suite.h"

#include "env/notation.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

int parse_move_value(Position position, int pit, std::string_view text) {
  if (!legal_moves(position).contains(pit)) {
    if (lower(text) != "x")
      throw InputError("the pit is empty, so expected x, got {}", quote(text));
    return 0;
  }
  return parse_int(text, -position.total_stones(), position.total_stones());
}

bool looks_like_value(std::string_view field) {
  return field.find_first_not_of("0123456789+-.xX") == std::string_view::npos;
}

SolvedPosition parse_row(const Rules& rules, std::string_view row) {
  const std::vector<std::string_view> fields = split_fields(without_comment(row));
  const int pits = rules.pits();
  const int numbers = 2 * pits + 2;
  // A column of notes may follow, but a further value would mean that the columns are shifted.
  const int count = static_cast<int>(fields.size());
  if (count < numbers + pits ||
      (count > numbers + pits && looks_like_value(fields[numbers + pits]))) {
    throw InputError(
        "expected a position of {} numbers and {} move values, but there are {} fields", numbers,
        pits, fields.size());
  }
  SolvedPosition solved = {parse_position(rules, std::span(fields).first(numbers))};
  if (solved.position.is_over()) throw InputError("the game is already over in this position");
  for (int pit = 0; pit < pits; ++pit) {
    solved.values[pit] = in_context(fmt::format("the value of pit {}", pit + 1), [&] {
      const std::string_view field = fields[numbers + pit];
      // Brackets only separate fields, but to a spreadsheet these mean a minus.
      if (const size_t start = field.data() - row.data();
          row[start - 1] == '(' && row.substr(start + field.size()).starts_with(')'))
        throw InputError("({0}) is ambiguous; write -{0} or {0}", printable(field));
      return parse_move_value(solved.position, pit, field);
    });
  }
  return solved;
}

}  // namespace

int SolvedPosition::best_value() const {
  int best = -kMaxStones;
  for (const int pit : legal_moves(position)) best = std::max(best, values[pit]);
  return best;
}

Suite parse_suite(const Rules& rules, const DataFile& file) {
  Suite suite;
  file.for_each_row([&](std::string_view row) { suite.push_back(parse_row(rules, row)); });
  return suite;
}

Suite read_suite(const Game& game, const Path& path) {
  const DataFile file = read_data_file(path);
  choose_game(exactly(game), file.declared_games(), ignore_notice);
  return parse_suite(game.rules, file);
}

std::string format_suite(const Game& game, const Suite& suite, std::string_view description) {
  std::string text = data_file_header("suite", game);
  text += fmt::format("# Exact final margins for the mover; x marks an empty pit. {}\n# position",
                      description);
  for (int pit = 1; pit <= game.rules.pits(); ++pit) text += fmt::format("\tpit {}", pit);
  for (const SolvedPosition& solved : suite) {
    text += "\n" + to_string(game.rules, solved.position);
    for (int pit = 0; pit < game.rules.pits(); ++pit) {
      text += legal_moves(solved.position).contains(pit) ? fmt::format("\t{}", solved.values[pit])
                                                         : "\tx";
    }
  }
  return text + "\n";
}

}  // namespace kalaha
