#include "agents/naming/player_factory.h"

#include "agents/baselines/baselines.h"
#include "agents/baselines/external.h"
#include "agents/exact/perfect.h"
#include "agents/network_agent.h"
#include "agents/per_process.h"
#include "models/libtorch.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

ExternalProgram program_of(const AgentSpec& spec) {
  CommandLine command = spec.arguments;
  command.insert(command.begin(), spec.path.string());
  return {command, spec.folder, spec.budget.seconds};
}

Player random_player(std::string name, std::function<std::unique_ptr<Agent>()> make) {
  return {.name = std::move(name), .make = std::move(make), .draws_lots = true};
}

std::shared_ptr<const Network> network_for(const AgentSpec& spec, const Game& game) {
  if (spec.callback) return spec.callback;
  const Model& model = model_to_play(spec, game);
  // A network of another type is in floats already, and play against the clock never repeats.
  if (spec.in_floats && model.shape.is_gated()) return float_network(model);
  return network_of(model, spec.budget.seconds > 0 ? Batches::kAsGiven : Batches::kPadded);
}

}  // namespace

void PlayerFactory::check(const AgentSpec& spec) const {
  if (spec.kind == AgentKind::kExec) external_player("", game_.rules, program_of(spec));
  if (spec.kind == AgentKind::kPretrained) model_to_play(spec, game_);
  check_table_fits(game_.rules, std::min(spec.table_stones, game_.total_stones()),
                   resources_.memory);
}

Player PlayerFactory::prepare(const AgentSpec& spec) {
  Player player = prepare_at_its_level(spec);
  if (purpose_ == Purpose::kPlaying) player.make = std::bind_front(make_per_process, player.make);
  return player;
}

Player PlayerFactory::prepare_at_its_level(const AgentSpec& spec) {
  if (spec.level == 0) return prepare_unhandicapped(spec);
  const Level level = kLevels.at(spec.level - 1);
  AgentSpec levelled = spec;
  levelled.budget = {spec.kind == AgentKind::kMinimax ? level.minimax_depth : level.simulations};
  Player player = prepare_unhandicapped(levelled);
  if (level.slip == 0) return player;
  return random_player(player.name, [=, rules = game_.rules] {
    return make_generous(make_fallible(player.make(), level.slip), rules, level.gift);
  });
}

std::vector<Player> PlayerFactory::prepare(const std::vector<AgentSpec>& specs) {
  return mapped(specs, [this](const AgentSpec& spec) { return prepare(spec); });
}

Player PlayerFactory::prepare_unhandicapped(const AgentSpec& spec) {
  const Rules rules = game_.rules;
  const Budget budget = spec.budget;
  switch (spec.kind) {
    case AgentKind::kRandom:
      return random_player(spec.label, make_random);
    case AgentKind::kGreedy:
      return {spec.label, true, [=] { return make_greedy(rules); }, nullptr, true};
    case AgentKind::kMinimax:
      return {spec.label, budget.seconds == 0, [=] { return make_minimax(rules, budget); }, nullptr,
              true};
    case AgentKind::kMcts:
      return random_player(spec.label, [=] { return make_mcts(rules, budget); });
    case AgentKind::kExec:
      // In play a fault is an error by itself.
      return external_player(
          spec.label, rules, program_of(spec),
          purpose_ == Purpose::kPlaying ? ignore_notice : resources_.source.warn);
    case AgentKind::kPerfect:
      if (!solver_) {
        warn_if_out_of_reach(rules, game_.total_stones(), resources_.source.warn);
        solver_ = make_solver(rules, game_.total_stones(), resources_);
      }
      return {spec.label, true, [solver = solver_, progress = resources_.source.progress] {
                return make_perfect(solver, progress);
              }};
    default:
      return prepare_network(spec);
  }
}

Player PlayerFactory::prepare_network(const AgentSpec& spec) {
  SearchParts parts = {network_for(spec, game_), spec.search};
  parts.settings.simulations = spec.budget.work;
  const auto player_with = [=](std::shared_ptr<const EndgameTable> table) {
    Player player = network_player(spec.label, {parts.network, parts.settings, std::move(table)},
                                   spec.budget.seconds, spec.threads);
    // Nobody knows whether a user's function always answers alike.
    if (spec.callback) player.is_external = std::exchange(player.deterministic, false);
    return player;
  };
  const int stones = std::min(spec.table_stones, game_.total_stones());
  if (stones == 0) return player_with(nullptr);
  if (purpose_ != Purpose::kPlaying || spec.budget.seconds == 0)
    return player_with(whole_table(stones));
  // A table that grows has a thread, and so is the instance's own.
  check_table_fits(game_.rules, stones, resources_.memory);
  Player player = player_with(nullptr);
  player.make = [=, rules = game_.rules, cache = resources_.source.cache] {
    return player_with(std::make_shared<EndgameTable>(rules, stones, cache)).make();
  };
  return player;
}

std::shared_ptr<const EndgameTable> PlayerFactory::whole_table(int stones) {
  std::shared_ptr<const EndgameTable>& table = tables_[stones];
  if (!table) table = make_table(game_.rules, stones, resources_);
  return table;
}

}  // namespace kalaha
