// Agents as users name them: `NAME[:KEY=VALUE,...]`.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "agents/agent.h"
#include "agents/levels.h"
#include "agents/search/search.h"
#include "env/game_choice.h"
#include "models/model.h"

namespace kalaha {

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
  Path path;                           ///< Of the model or the program.
  std::vector<std::string> arguments;  ///< The program's.
  Path folder;  ///< Where the program starts: the current one as it was named.
  std::shared_ptr<const Model> model;
  std::shared_ptr<const Network> callback;  ///< In place of a model.
  std::set<std::string> keys;               ///< Those that were given.
  std::string key_text;                     ///< With their values, as they were written.
  Budget budget;
  SearchSettings search;  ///< For a network. Its simulations come from `budget` or `level`.
  int level = 0;          ///< 0 for none.
  int table_stones = 0;   ///< 0 for no table.
  int threads = 1;        ///< For a network with a time.
  bool in_floats = false;
  std::optional<ModelSize> size;  ///< Which pretrained model. Left open, it depends on the budget.
};

/// Where a relative path is looked for, in turn. An empty one is the current folder.
using SearchPath = std::vector<Path>;

/// The error for a name that is neither built in nor a path that exists.
class NoSuchAgent : public InputError {
 public:
  using InputError::InputError;
};

/// Loads the model if the text names one. Throws InputError.
AgentSpec parse_agent(const std::string& text, const SearchPath& folders = {""});
std::vector<AgentSpec> parse_agents(const std::vector<std::string>& texts);

/// A model that is in memory, as an agent. `keys` are what would follow the colon after its path.
AgentSpec model_agent(std::string_view bytes, const std::string& keys);

/// The same for a network that calls a function of the user's.
AgentSpec callback_agent(std::shared_ptr<const Network> network, const std::string& name,
                         const std::string& keys);

/// An agent as plain data, which depends on neither the current folder nor its model's file.
struct PackedAgent {
  std::string text;                  ///< Its name; for a model or a callback, only the keys.
  std::optional<std::string> model;  ///< The bytes of its file.
  std::string label = {};            ///< These two are left empty for the usual ones.
  Path folder = {};
};
PackedAgent pack(const AgentSpec& spec);
AgentSpec unpack(const PackedAgent& packed);

/// For every command and key that takes a model: it is named as an agent is, and must be a network.
AgentSpec parse_model_name(const std::string& text, const SearchPath& folders = {""});
bool is_network(const AgentSpec& spec);
/// Only such an agent has use for more than one thread while it is made ready.
bool builds_table(const AgentSpec& spec);
/// A network's model, which lives as long as `spec`. Only the pretrained one depends on `game`, and
/// it throws NoPretrainedModel for one that it has not learned.
const Model& model_of(const AgentSpec& spec, const Game& game);
/// The same for an agent that is to play. Against the clock and at a level, the small
/// pretrained model does.
const Model& model_to_play(const AgentSpec& spec, const Game& game);

/// The best agent that needs nothing from the user: the pretrained model, or else minimax.
AgentSpec default_agent(const Game& game);

/// Numbers the repeats of a label.
void make_labels_distinct(std::vector<AgentSpec>& specs);

/// The models among `specs`, for `choose_game`.
std::vector<DeclaredGame> games_declared_by(const std::vector<AgentSpec>& specs);

}  // namespace kalaha
