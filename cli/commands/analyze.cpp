#include "agents/naming/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/commands/shared/position_queries.h"
#include "cli/views/views.h"
#include "models/encoder.h"

namespace kalaha {

static void check_has_tree(const AgentSpec& spec) {
  if (spec.kind == AgentKind::kMcts) return;
  if (is_network(spec) && spec.budget.seconds == 0 && spec.level == 0) return;
  throw InputError("--tree: {} keeps no tree; give a network with sims, or mcts", spec.label);
}

int run_analyze(Invocation& call) {
  std::string source;
  std::string name;
  std::string tree_path;
  bool force = false;
  call.arguments.optional("POSITION", source, kPositionHelp);
  call.arguments.option("--agent", "AGENT",
                        "Who looks (pretrained, or minimax:12 if none ships for the game)", name);
  call.arguments.option("--tree", "FILE", "Write the search tree, as .json or as .dot for Graphviz",
                        tree_path);
  call.arguments.flag("--force", force, "Let --tree replace a file");
  call.add_memory_option();
  call.arguments.parse();
  const bool as_json =
      !tree_path.empty() && output_format(tree_path, {".json", ".dot", ".gv"}) == ".json";
  if (!tree_path.empty()) {
    if (source == "-") throw InputError("--tree is for one position, and not for a list of them");
    check_output_path(tree_path, force);
  }

  const std::vector<AgentSpec> named =
      name.empty() ? std::vector<AgentSpec>() : parse_agents({name});
  bool searched = false;
  const int status =
      answer_positions(call, source, games_declared_by(named), [&](const Game& game) -> Answerer {
        const AgentSpec spec = named.empty() ? default_agent(game) : named[0];
        if (!tree_path.empty()) check_has_tree(spec);
        const std::shared_ptr<Agent> agent =
            PlayerFactory(game, call.resources(), Purpose::kPlaying).prepare(spec).make();
        const Model* model = is_network(spec) ? &model_to_play(spec, game) : nullptr;
        const int known =
            model != nullptr ? Encoder(model->game, model->shape).total() : kMaxStones;
        const ValueKind kind = model != nullptr ? model->shape.value : ValueKind::kMargin;
        // The game's own count has had its warning.
        auto analyze = [=, &call, &searched, random = Random(call.seed()),
                        warned = game.total_stones() > known](Position position) mutable {
          const int stones = seen_by_network(kind, position).total_stones();
          if (stones > known && !std::exchange(warned, true)) {
            warn(fmt::format(
                "the model was trained with at most {} stones in all, not {}, and may play badly",
                known, stones));
          }
          show_progress("thinking");
          Analysis analysis = agent->analyze(position, random);
          searched = true;
          if (tree_path.empty()) return analysis;
          const TreeView tree = {game, spec.label, kind, analysis.line,
                                 entries_of(agent->latest_tree(), game.rules, kind)};
          call.save([&] { (as_json ? write_tree_json : write_tree_dot)(tree, tree_path); });
          return analysis;
        };
        return [=, &call](Position position) mutable {
          const Analysis analysis =
              position.is_over() ? final_analysis(position) : analyze(position);
          if (call.json)
            return print_json(analysis_json(game, position, analysis, Detail::kSearch));
          print_analysis(game, position, analysis);
        };
      });
  if (!tree_path.empty() && !searched)
    throw InputError("--tree: the game is over, so there is none");
  return status;
}

}  // namespace kalaha
