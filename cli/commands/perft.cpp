#include "env/perft.h"

#include "cli/commands/commands.h"
#include "cli/views/views.h"

namespace kalaha {

int run_perft(Invocation& call) {
  std::string depth;
  call.arguments.required("DEPTH", depth, "The longest sequences to count, in sowings");
  call.arguments.parse();
  const int plies = in_context("DEPTH", [&] { return parse_int(depth, 1, 100); });
  const Game game = call.game();
  show_progress("counting");
  const std::vector<uint64_t> counts =
      call.keep([&] { return perft(game.rules, start_position(game), plies, call.pool()); });
  if (call.json) {
    print_json({{"game", to_string(game)}, {"counts", counts}, {"finished", !call.was_stopped()}});
    return 0;
  }
  std::vector<std::vector<std::string>> rows = {{"depth", "sequences"}};
  for (const uint64_t count : counts)
    rows.push_back({std::to_string(rows.size()), std::to_string(count)});
  print_table(rows, "rr");
  return 0;
}

}  // namespace kalaha
