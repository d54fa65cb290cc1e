#include "cli/commands/commands.h"
#include "cli/commands/shared/game_source.h"
#include "cli/views/views.h"
#include "env/board_picture.h"
#include "env/notation.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// A browser is slow with more.
constexpr size_t kMostGamesInViewer = 5000;

Json replay_json(const Rules& rules, const GameRecord& record) {
  const std::vector<GameState> states = replay(rules, record);
  Json moves = Json::array();
  for (size_t ply = 0; ply < record.moves.size(); ++ply) {
    moves.push_back({{"position", to_string(rules, states[ply].position)},
                     {"player", record.players[states[ply].seat]},
                     {"pit", record.moves[ply] + 1}});
  }
  const int first = first_players_seat(record);
  const Position end = states.back().seen_by(first);
  return {{"players", std::array{record.players[first], record.players[1 - first]}},
          {"moves", moves},
          {"margin", end.is_over() ? Json(end.store_lead()) : Json()}};
}

void print_replay(const Rules& rules, const GameRecord& record) {
  const std::vector<GameState> states = replay(rules, record);
  const int first = first_players_seat(record);
  for (size_t ply = 0; ply < states.size(); ++ply) {
    print_line(draw_board(rules, states[ply].seen_by(first), record.players[first],
                          record.players[1 - first]) +
               "\n");
    if (ply == record.moves.size()) break;
    print_line(fmt::format("{}. {}: {}", ply + 1, record.players[states[ply].seat],
                           describe_move(rules, states[ply].position, record.moves[ply])));
  }
  print_line(describe_result(rules, record));
}

void write_viewer(Invocation& call, NamedGames games, double seconds, const std::string& out) {
  if (games.records.size() > kMostGamesInViewer) {
    warn(fmt::format("the page has only the first {} of the {} games; --game N takes a later one",
                     with_commas(kMostGamesInViewer), with_commas(std::ssize(games.records))));
    games.records.resize(kMostGamesInViewer);
  }
  const std::vector<Review> reviews = review(call, games.game.rules, games.records, seconds);
  if (reviews.empty()) return;
  write_atomically(out, {viewer_page(games, reviews)});
  int unknown = 0;
  for (size_t i = 0; i < reviews.size(); ++i)
    unknown += int(!turning_point(reviews[i]).is_known &&
                   !is_decided_by_opening(games.records[i], reviews[i]));
  if (unknown > 0) {
    note(fmt::format("Where {} of {} games turned is only estimated; --time allows more solving.",
                     unknown, reviews.size()));
  }
  if (call.json) {
    print_json({{"viewer", out}, {"games", reviews.size()}, {"finished", !call.was_stopped()}});
  } else {
    print_line(fmt::format("Wrote {} ({})", show(out), counted(std::ssize(reviews), "game")));
  }
}

}  // namespace

int run_replay(Invocation& call) {
  GameSource source(call.arguments);  // NOLINT(misc-const-correctness): parsing fills it.
  std::string out;
  bool force = false;
  double seconds = kDefaultReviewSeconds;
  call.arguments.option(
      "--out", "FILE",
      "Write a .html page that steps through all games, and marks where each turned", out);
  call.arguments.flag("--force", force, "Replace the file if it exists");
  add_review_options(call, seconds);
  call.arguments.parse();
  if (!out.empty()) {
    output_format(out, {".html"});
    check_output_path(out, force);
    write_viewer(call, source.load(call, true), seconds, out);
    return 0;
  }
  const NamedGames games = source.load(call);
  for (int number = 1; const GameRecord& record : games.records) {
    throw_if_stopped();
    if (source.wants_all() && !call.json) print_line(fmt::format("\nGame {}", number++));
    call.json ? print_json(replay_json(games.game.rules, record))
              : print_replay(games.game.rules, record);
  }
  return 0;
}

}  // namespace kalaha
