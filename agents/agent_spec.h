// Agents as users name them: `NAME[:KEY=VALUE,...]`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agents/agent.h"
#include "agents/search/search.h"
#include "env/game_choice.h"
#include "models/model.h"

namespace kalaha {

constexpr int kMaxLevel = 10;

enum class AgentKind : uint8_t {
  kRandom,
  kGreedy,
  kPerfect,
  kMinimax,
  kMcts,
  kPretrained,
  kExec,
  kModel
};

/// A checked name, before the game is settled.
struct AgentSpec {
  AgentKind kind = AgentKind::kRandom;
  std::string label;
  Path path;  ///< Of the model or the program.
  std::shared_ptr<const Model> model;
  Budget budget;
  SearchSettings search;  ///< For a network. Its simulations come from `budget` or `level`.
  int level = 0;          ///< 0 for none.
  int table_stones = 0;   ///< 0 for no table.
  bool in_floats = false;
};

/// Loads the model if the text names one. Throws InputError.
AgentSpec parse_agent(const std::string& text);
std::vector<AgentSpec> parse_agents(const std::vector<std::string>& texts);

/// The best agent that needs nothing from the user: the pretrained model, or else minimax.
AgentSpec default_agent(const Game& game);

/// Numbers the repeats of a label.
void make_labels_distinct(std::vector<AgentSpec>& specs);

/// The models among `specs`, for `choose_game`.
std::vector<GameCarrier> carriers_of(const std::vector<AgentSpec>& specs);

}  // namespace kalaha
