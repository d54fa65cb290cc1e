// The review of games, as `review` and `play` show it.
#include "cli/views/views.h"
#include "env/notation.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

std::string result_name(int margin) {
  return std::array{"a loss", "a draw", "a win"}.at(result_of(margin) + 1);
}

Json review_json(const Rules& rules, const GameRecord& record, const Review& moves) {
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
                    {"exact", move.exact},
                    {"proven", move.proven}});
  }
  const TurningPoint turn = turning_point(moves);
  return {{"moves", list},
          {"turning_point", turn.ply && turn.is_known ? Json(*turn.ply + 1) : Json()},
          {"turning_point_known", turn.is_known}};
}

Json players_json(const std::vector<PlayerReview>& players) {
  Json list = Json::array();
  for (const PlayerReview& player : players) {
    list.push_back({{"player", player.name},
                    {"games", player.games},
                    {"moves", player.moves},
                    {"estimated", player.estimated},
                    {"stones_lost", player.stones_lost()},
                    {"blunders", player.blunders},
                    {"turning_points", player.turning_points}});
  }
  return list;
}

std::string author_of(const GameRecord& record, const Review& moves, size_t ply) {
  const std::string& mover = record.players[moves[ply].before.seat];
  return static_cast<int>(ply) < record.opening ? mover + "'s given opening" : mover;
}

/// The cells for where a game turned: the move, and what happened.
std::array<std::string, 2> turn_cells(const GameRecord& record, const Review& moves) {
  const TurningPoint turn = turning_point(moves);
  if (!turn.is_known && is_decided_by_opening(record, moves))
    return {"", "no move after the given opening changed the result"};
  if (!turn.ply) return {"", turn.is_known ? "no move changed the result" : "not known"};
  const ReviewedMove& move = moves[*turn.ply];
  return {fmt::format("{}{}", turn.is_known ? "" : "~", *turn.ply + 1),
          fmt::format("{} made {} {}", author_of(record, moves, *turn.ply),
                      result_name(move.best_value), result_name(move.value))};
}

}  // namespace

void add_review_options(Invocation& call, double& seconds) {
  call.arguments.option(
      "--time", "TIME",
      "Time for solving, in all; earlier moves are then estimated (20s; none for no limit)",
      seconds, parse_time_limit);
  call.add_solver_options();
}

std::vector<Review> review(Invocation& call, const Rules& rules,
                           std::span<const GameRecord> records, double seconds) {
  int stones = 0;
  for (const GameRecord& record : records) stones = std::max(stones, record.start.stones_in_play());
  GrowingSolver solver(rules, call.resources(), stones);
  if (seconds == 0) warn_if_out_of_reach(rules, stones, warn);
  return call.keep(
      [&] { return review_games(records, solver, seconds, call.pool(), show_progress); });
}

std::string verdict_on(const GameRecord& record, const Review& moves) {
  const TurningPoint turn = turning_point(moves);
  if (!turn.is_known && is_decided_by_opening(record, moves))
    return "No move after the given opening changed the result.";
  if (!turn.is_known) {
    const auto estimated = std::ranges::count(moves, false, &ReviewedMove::proven);
    return fmt::format(
        "It is not known whether the game turned: {} only estimated.{}",
        estimated == 1 ? "move 1 is" : fmt::format("moves 1 to {} are", estimated),
        turn.ply ? fmt::format(" The estimates point to move {}.", *turn.ply + 1) : "");
  }
  if (!turn.ply) return "The game never turned: no move changed its result.";
  const ReviewedMove& move = moves[*turn.ply];
  return fmt::format(
      "The game turned at move {}: pit {} by {} made {} {}, which pit {} would have kept.",
      *turn.ply + 1, move.pit + 1, author_of(record, moves, *turn.ply),
      result_name(move.best_value), result_name(move.value), move.best_pit + 1);
}

void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds) {
  const std::vector<Review> reviews = review(call, rules, {&record, 1}, seconds);
  if (reviews.empty()) return;
  const Review& moves = reviews[0];
  if (call.json) return print_json(review_json(rules, record, moves));

  std::vector<std::vector<std::string>> rows = {
      {"move", "player", "pit", "value", "cost", "better", ""}};
  std::array<int, 2> lost{};
  for (const ReviewedMove& move : moves) {
    const bool given = std::ssize(rows) <= record.opening;
    const char* rough = move.exact ? "" : "~";
    std::string remark = given ? "given opening " : "";
    if (move.is_blunder())
      remark += fmt::format("{}blunder: {} becomes {}", move.proven ? "" : "perhaps a ",
                            result_name(move.best_value), result_name(move.value));
    rows.push_back({std::to_string(rows.size()), record.players[move.before.seat],
                    std::to_string(move.pit + 1), fmt::format("{}{:+}", rough, move.value),
                    fmt::format("{}{}", rough, move.cost()),
                    move.cost() > 0 ? fmt::format("pit {}", move.best_pit + 1) : "", remark});
    if (!given) lost[move.before.seat] += move.cost();
  }
  print_table(rows, "rlrrrll");
  print_line(
      "\nA value is the mover's final margin under perfect play from there; a cost is in stones.");
  const bool estimated = !moves.empty() && !moves[0].exact;
  if (estimated)
    print_line("~ marks a minimax estimate; `review --time` allows more time for solving.");
  print_line(fmt::format("Stones given away: {1} {0}{2}, {3} {0}{4}.", estimated ? "~" : "",
                         record.players[0], lost[0], record.players[1], lost[1]));
  print_line(verdict_on(record, moves));
}

void print_reviews(Invocation& call, const Rules& rules, std::span<const GameRecord> records,
                   double seconds) {
  const std::vector<Review> reviews = review(call, rules, records, seconds);
  if (reviews.empty()) return;
  const std::vector<PlayerReview> players = sum_up(records, reviews);
  if (call.json) {
    Json games = Json::array();
    for (size_t i = 0; i < reviews.size(); ++i)
      games.push_back(review_json(rules, records[i], reviews[i]));
    return print_json(
        {{"players", players_json(players)}, {"games", games}, {"finished", !call.was_stopped()}});
  }
  std::vector<std::vector<std::string>> rows = {
      {"game", "first", "second", "result", "turned at", ""}};
  for (size_t i = 0; i < reviews.size(); ++i) {
    const auto [ply, event] = turn_cells(records[i], reviews[i]);
    const int first = first_players_seat(records[i]);
    rows.push_back({std::to_string(i + 1), records[i].players[first], records[i].players[1 - first],
                    result_text(rules, records[i], first), ply, event});
  }
  print_table(rows, "rllrrl");
  print_line();
  rows = {{"player", "games", "moves", "estimated", "stones lost a move", "blunders",
           "proven to turn the game"}};
  for (const PlayerReview& player : players) {
    const char* rough = player.estimated > 0 ? "~" : "";
    rows.push_back({player.name, with_commas(player.games), with_commas(player.moves),
                    with_commas(player.estimated),
                    fmt::format("{}{:.3f}", rough, player.stones_lost()),
                    rough + with_commas(player.blunders), with_commas(player.turning_points)});
  }
  print_table(rows, "lrrrrrr");
  print_line("\nA result is the first player's margin. Given openings count for nobody.");
  if (std::ranges::any_of(reviews,
                          [](const Review& moves) { return !moves.empty() && !moves[0].exact; }))
    print_line("~ rests on minimax estimates; `review --time` allows more time for solving.");
}

}  // namespace kalaha
