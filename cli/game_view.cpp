#include "cli/game_view.h"

#include "cli/json.h"
#include "env/notation.h"
#include "evaluation/review.h"
#include "support/text.h"

namespace kalaha {
namespace {

std::string stones_text(int count) {
  return fmt::format("{} stone{}", count, count == 1 ? "" : "s");
}

std::string result_name(int margin) {
  return std::array{"a loss", "a draw", "a win"}.at(result_of(margin) + 1);
}

Json review_json(const Rules& rules, const GameRecord& record,
                 const std::vector<ReviewedMove>& moves) {
  Json list = Json::array();
  for (const ReviewedMove& move : moves) {
    list.push_back({{"position", to_string(rules, move.before.position)},
                    {"player", record.players[move.before.seat]},
                    {"pit", move.pit + 1},
                    {"value", move.value},
                    {"best_pit", move.best_pit + 1},
                    {"best_value", move.best_value},
                    {"cost", move.cost()},
                    {"blunder", move.is_blunder()},
                    {"exact", move.exact}});
  }
  const std::optional<size_t> turn = turning_point(moves);
  return {{"moves", list}, {"turning_point", turn ? Json(*turn + 1) : Json()}};
}

}  // namespace

std::string draw_board(const Rules& rules, Position board, const std::string& near,
                       const std::string& far) {
  // Danish play is clockwise, so the near store is on the left. The Kalah presets are mirrored.
  const bool clockwise =
      !to_string(rules.switches()).starts_with("kalah") || rules.switches() == Switches();
  const int pits = rules.pits();
  std::array<std::string, 4> cells;  // Far numbers, far stones, near stones, near numbers.
  std::string edge = "+-----+";
  for (int column = 0; column < pits; ++column) {
    const int pit = clockwise ? pits - 1 - column : column;
    cells[0] += fmt::format("{:>3}  ", pits - pit);
    cells[1] += fmt::format("{:>3} |", stones_in(board.opponent, pits - 1 - pit));
    cells[2] += fmt::format("{:>3} |", stones_in(board.own, pit));
    cells[3] += fmt::format("{:>3}  ", pit + 1);
    edge += "----+";
  }
  return fmt::format(
      "       {0}        {8} {6}\n{4}-----+\n|     |{1}     |\n| {10:>3} {5} {11:>3} |\n|     |{2} "
      "    |\n{4}-----+\n       {3}        {9} {7}",
      cells[0], cells[1], cells[2], cells[3], edge, edge.substr(6), far, near,
      clockwise ? "-->" : "<--", clockwise ? "<--" : "-->",
      store_of(clockwise ? board.own : board.opponent),
      store_of(clockwise ? board.opponent : board.own));
}

std::string describe_move(const Rules& rules, Position before, int pit) {
  const Outcome outcome = play(rules, before, pit);
  std::string text = fmt::format("pit {}", pit + 1);
  if (outcome.captured > 0) text += ", captures " + stones_text(outcome.captured);
  if (outcome.next == Next::kAgain) text += ", ends in the store: an extra turn";
  if (outcome.next == Next::kOver) {
    text += rules.switches().leftovers == Leftovers::kOwner
                ? "; a side is empty, so each player keeps their own stones"
                : "; a side is empty, and its player takes the stones that are left";
  }
  return text;
}

std::string describe_result(const Rules& rules, const GameRecord& record) {
  if (record.forfeited_by >= 0)
    return fmt::format("Forfeited by {}: {}", record.players.at(record.forfeited_by), record.note);
  const Position end = replay(rules, record).back().seen_by(0);
  const int lead = end.store_lead();
  const std::string score = fmt::format("{} {}, {} {}", record.players[0], store_of(end.own),
                                        record.players[1], store_of(end.opponent));
  if (!end.is_over()) return fmt::format("Unfinished: {}.", score);
  if (lead == 0) return fmt::format("Game over: {}. A draw.", score);
  return fmt::format("Game over: {}. A win for {}, by {}.", score, record.players[lead > 0 ? 0 : 1],
                     stones_text(std::abs(lead)));
}

void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds) {
  const auto solver = make_solver(rules, record.start.stones_in_play(), call.resources());
  const std::vector<ReviewedMove> moves =
      review_game(record, *solver, seconds, call.pool(), show_progress);
  if (call.json) return print_json(review_json(rules, record, moves));

  std::vector<std::vector<std::string>> rows = {
      {"move", "player", "pit", "value", "cost", "better", ""}};
  std::array<int, 2> lost{};
  for (const ReviewedMove& move : moves) {
    const bool given = std::ssize(rows) <= record.opening;
    const char* rough = move.exact ? "" : "~";
    std::string remark = given ? "given opening " : "";
    if (move.is_blunder())
      remark += fmt::format("blunder: {} becomes {}", result_name(move.best_value),
                            result_name(move.value));
    rows.push_back({std::to_string(rows.size()), record.players[move.before.seat],
                    std::to_string(move.pit + 1), fmt::format("{}{:+}", rough, move.value),
                    fmt::format("{}{}", rough, move.cost()),
                    move.cost() > 0 ? fmt::format("pit {}", move.best_pit + 1) : "", remark});
    if (!given) lost[move.before.seat] += move.cost();
  }
  print_table(rows, "rlrrrll");
  print_line(
      "\nA value is the mover's final margin under perfect play from there; a cost is in stones.");
  if (!moves.empty() && !moves[0].exact)
    print_line("~ marks a minimax estimate; `review --time` allows more time for solving.");
  print_line(fmt::format("Stones given away: {} {}, {} {}.", record.players[0], lost[0],
                         record.players[1], lost[1]));
  if (const std::optional<size_t> turn = turning_point(moves)) {
    const ReviewedMove& move = moves[*turn];
    print_line(fmt::format(
        "The game turned at move {}: pit {} by {} made {} {}, which pit {} would have kept.",
        *turn + 1, move.pit + 1, record.players[move.before.seat], result_name(move.best_value),
        result_name(move.value), move.best_pit + 1));
  } else {
    print_line("The game never turned: no move changed its result.");
  }
}

GameSource::GameSource(Arguments& arguments) {
  arguments.optional("FILE", file_, "Games saved by play, eval, tournament or certify");
  arguments.option("--game", "N", "Which game of the file (the first)",
                   [this](const std::string& text) { number_ = parse_int(text, 1, INT32_MAX); });
  arguments.option("--moves", "PITS", "A game from the start instead of a file, such as 3,6,2",
                   moves_);
}

std::pair<Game, GameRecord> GameSource::load(const Invocation& call) const {
  if (file_.empty() == moves_.empty())
    throw InputError("give either a FILE of saved games or --moves");
  if (file_.empty()) {
    const Game game = call.game();
    GameRecord record;
    record.start = start_position(game);
    record.moves = parse_moves(game.rules, moves_);
    return {game, record};
  }
  const DataFile file = read_data_file(file_);
  const Game game = call.game({file.carriers()});
  const std::vector<GameRecord> records = parse_games(game.rules, file);
  if (number_ > std::ssize(records))
    throw InputError("--game {}: {} holds only {}", number_, file.name, records.size());
  if (number_ == 0 && records.size() > 1)
    note(fmt::format("This is game 1 of {}; --game N picks another.", records.size()));
  return {game, records[std::max(number_, 1) - 1]};
}

}  // namespace kalaha
