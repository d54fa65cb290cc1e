#include "env/files/game_record.h"

#include "env/notation.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr std::array<std::string_view, 2> kForfeits = {"first-forfeits", "second-forfeits"};

/// Tabs part the cells, or else semicolons, or else commas. A cell in quotes may hold them.
std::vector<std::string_view> cells_of(std::string_view row) {
  char separator = ',';
  if (row.find(';') != std::string_view::npos) separator = ';';
  if (row.find('\t') != std::string_view::npos) separator = '\t';
  std::vector<std::string_view> cells;
  for (size_t at = 0; at < row.size();) {
    const size_t closing = row[at] == '"' ? row.find('"', at + 1) : std::string_view::npos;
    const size_t end =
        std::min(row.find(separator, closing == std::string_view::npos ? at : closing), row.size());
    const bool quoted = closing != std::string_view::npos && closing + 1 == end;
    cells.push_back(trim(quoted ? row.substr(at + 1, closing - at - 1) : row.substr(at, end - at)));
    at = end + 1;
  }
  return cells;
}

GameRecord parse_record(const Rules& rules, std::string_view row) {
  std::vector<std::string_view> cells = cells_of(row);
  if (cells.size() < 2) throw InputError("expected a start position, a tab, and the moves");
  cells.resize(7);
  GameRecord record;
  record.start = parse_position(rules, cells[0]);
  if (cells[1] != "-") record.moves = parse_moves(rules, cells[1]);
  if (!cells[2].empty()) {
    record.opening =
        in_context("opening", [&] { return parse_int(cells[2], 0, int(record.moves.size())); });
  }
  for (int seat = 0; seat < 2; ++seat) {
    if (lower(cells[3]) == kForfeits[seat]) record.forfeited_by = seat;
    if (!cells[4 + seat].empty()) record.players[seat] = printable(cells[4 + seat]);
  }
  record.note = printable(cells[6]);
  replay(rules, record);
  return record;
}

}  // namespace

std::vector<GameState> replay(const Rules& rules, const GameRecord& record) {
  std::vector<GameState> states = {{record.start}};
  for (const int pit : record.moves) {
    GameState state = states.back();
    if (!legal_moves(state.position).contains(pit)) {
      throw InputError(
          "move {} is illegal: {}", states.size(),
          state.position.is_over() ? "the game is over" : fmt::format("pit {} is empty", pit + 1));
    }
    state.play(rules, pit);
    states.push_back(state);
  }
  return states;
}

std::string result_text(const Rules& rules, const GameRecord& record, int seat) {
  if (record.forfeited_by >= 0) return std::string(kForfeits.at(record.forfeited_by ^ seat));
  const Position end = replay(rules, record).back().seen_by(seat);
  return end.is_over() ? std::to_string(end.store_lead()) : "unfinished";
}

std::string games_header(const Game& game) {
  return data_file_header("games", game) + "# start\tmoves\topening\tresult\tfirst\tsecond\tnote\n";
}

std::string games_row(const Rules& rules, const GameRecord& record) {
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", to_string(rules, record.start),
                     record.moves.empty() ? "-" : moves_to_string(record.moves), record.opening,
                     result_text(rules, record), printable(record.players[0]),
                     printable(record.players[1]), printable(record.note));
}

std::string format_games(const Game& game, std::span<const GameRecord> records) {
  std::string text = games_header(game);
  for (const GameRecord& record : records) text += games_row(game.rules, record);
  return text;
}

std::vector<GameRecord> parse_games(const Rules& rules, const DataFile& file) {
  std::vector<GameRecord> records;
  file.for_each_row([&](std::string_view row) { records.push_back(parse_record(rules, row)); });
  return records;
}

}  // namespace kalaha
