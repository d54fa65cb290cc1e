#include "agents/player_factory.h"

#include "agents/baselines/baselines.h"
#include "agents/baselines/external.h"
#include "agents/exact/perfect.h"
#include "agents/network_agent.h"

namespace kalaha {
namespace {

CommandLine command_of(const AgentSpec& spec) {
  CommandLine command = spec.arguments;
  command.insert(command.begin(), spec.path.string());
  return command;
}

Player random_player(std::string name, std::function<std::unique_ptr<Agent>()> make) {
  return {.name = std::move(name), .make = std::move(make), .draws_lots = true};
}

}  // namespace

void PlayerFactory::check(const AgentSpec& spec) const {
  if (spec.kind == AgentKind::kExec) external_player("", game_.rules, command_of(spec), 0);
  if (spec.kind == AgentKind::kPretrained) model_to_play(spec, game_);
  check_table_fits(game_.rules, std::min(spec.table_stones, game_.total_stones()),
                   resources_.memory);
}

Player PlayerFactory::prepare(const AgentSpec& spec) {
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
  std::vector<Player> players;
  players.reserve(specs.size());
  for (const AgentSpec& spec : specs) players.push_back(prepare(spec));
  return players;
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
      return external_player(spec.label, rules, command_of(spec), budget.seconds);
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
  const Model& model = model_to_play(spec, game_);
  if (!spec.model) {
    choose_game(exactly(game_), {carrier_of(model, "the pretrained model")},
                resources_.source.warn);
  }
  SearchParts parts = {spec.in_floats ? float_network(model) : integer_network(model), spec.search,
                       table_for(spec)};
  parts.settings.simulations = spec.budget.work;
  return network_player(spec.label, parts, spec.budget.seconds, spec.threads);
}

std::shared_ptr<const EndgameTable> PlayerFactory::table_for(const AgentSpec& spec) {
  const int stones = std::min(spec.table_stones, game_.total_stones());
  if (stones == 0) return nullptr;
  if (purpose_ == Purpose::kPlaying && spec.budget.seconds > 0) {
    check_table_fits(game_.rules, stones, resources_.memory);
    return std::make_shared<EndgameTable>(game_.rules, stones, resources_.source);
  }
  std::shared_ptr<const EndgameTable>& table = tables_[stones];
  if (!table) table = make_table(game_.rules, stones, resources_);
  return table;
}

}  // namespace kalaha
