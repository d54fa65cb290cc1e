#include "cli/commands/commands.h"
#include "cli/game_source.h"
#include "cli/game_view.h"
#include "cli/json.h"
#include "env/notation.h"

namespace kalaha {

int run_replay(Invocation& call) {
  GameSource source(call.arguments);  // NOLINT(misc-const-correctness): parsing fills it.
  call.arguments.parse();
  const auto [game, record] = source.load(call);
  const std::vector<Table> tables = replay(game.rules, record);
  if (call.json) {
    Json moves = Json::array();
    for (size_t ply = 0; ply < record.moves.size(); ++ply) {
      moves.push_back({{"position", to_string(game.rules, tables[ply].position)},
                       {"player", record.players[tables[ply].seat]},
                       {"pit", record.moves[ply] + 1}});
    }
    const Position end = tables.back().seen_by(0);
    print_json({{"players", record.players},
                {"moves", moves},
                {"margin", end.is_over() ? Json(end.store_lead()) : Json()}});
    return 0;
  }
  for (size_t ply = 0; ply < tables.size(); ++ply) {
    print_line(
        draw_board(game.rules, tables[ply].seen_by(0), record.players[0], record.players[1]) +
        "\n");
    if (ply == record.moves.size()) break;
    print_line(fmt::format("{}. {}: {}", ply + 1, record.players[tables[ply].seat],
                           describe_move(game.rules, tables[ply].position, record.moves[ply])));
  }
  print_line(describe_result(game.rules, record));
  return 0;
}

}  // namespace kalaha
