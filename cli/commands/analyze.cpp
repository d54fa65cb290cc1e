#include "agents/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/position_queries.h"

namespace kalaha {

int run_analyze(Invocation& call) {
  std::string source;
  std::string name;
  call.arguments.optional("POSITION", source, kPositionHelp);
  call.arguments.option("--agent", "AGENT",
                        "Who looks (pretrained, or minimax:12 if none ships for the game)", name);
  call.add_memory_option();
  call.arguments.parse();

  const std::vector<AgentSpec> named =
      name.empty() ? std::vector<AgentSpec>() : parse_agents({name});
  return answer_positions(
      call, source, carriers_of(named), Detail::kSearch, [&](const Game& game) -> Analyst {
        const AgentSpec spec = named.empty() ? default_agent(game) : named[0];
        const std::shared_ptr<Agent> agent =
            PlayerFactory(game, call.resources()).prepare(spec).make();
        const int trained_total =
            spec.model ? spec.model->game.total_stones() : game.total_stones();
        const bool is_network = spec.model || spec.kind == AgentKind::kPretrained;
        return [=, random = Random(call.seed()),
                warned = !is_network ||
                         trained_total != game.total_stones()](Position position) mutable {
          if (position.total_stones() > trained_total && !std::exchange(warned, true)) {
            warn(fmt::format(
                "the model was trained with {} stones in all, not {}, and may play badly",
                trained_total, position.total_stones()));
          }
          return agent->analyze(position, random);
        };
      });
}

}  // namespace kalaha
