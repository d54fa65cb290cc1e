#include "agents/naming/agent_spec.h"

#include <algorithm>

#include "agents/baselines/baselines.h"
#include "agents/network_agent.h"
#include "agents/search/searches.h"
#include "models/libtorch.h"
#include "support/config/settings.h"
#include "support/mapped.h"
#include "support/system/child_process.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

using Names = std::vector<std::string>;

/// In the order of AgentKind.
Names built_in_names() {
  return {"random", "greedy", "perfect", "minimax", "mcts", "pretrained", "exec"};
}

Budget default_budget(AgentKind kind) {
  if (kind == AgentKind::kMinimax) return {6};
  if (kind == AgentKind::kMcts) return {1000};
  return kind == AgentKind::kExec ? Budget{.seconds = 1} : Budget{kDefaultSimulations};
}

/// A key that is only ever read, since an agent keeps the text that it was given.
Key agent_key(const char* name, std::function<void(std::string_view)> set) {
  return {name, "", scalar_field("", std::move(set), nullptr)};
}

void add_network_keys(AgentSpec& spec, std::vector<Key>& keys) {
  keys.push_back({"level", "", integer_field(spec.level, 1, kMaxLevel)});
  for (const Key& key : search_keys(spec.search, SearchUse::kPlay)) {
    if (key.name != "simulations") keys.push_back(key);  // An agent has `sims`.
  }
  keys.push_back({"table", "", integer_field(spec.table_stones, 0, kMaxStones)});
  keys.push_back(agent_key("threads", [&spec](std::string_view text) {
    const int threads = parse_threads(text);
    spec.threads = threads > 0 ? threads : available_threads();
  }));
  keys.push_back({"precision", "", choice_field(spec.in_floats, {"integer", "float"})});
  if (spec.kind != AgentKind::kPretrained) return;
  keys.push_back(agent_key("size", [&spec](std::string_view text) {
    spec.size = ModelSize(parse_choice(text, {"large", "small"}));
  }));
}

/// The first is the key that a bare value sets.
std::vector<Key> keys_of(AgentSpec& spec) {
  int& work = spec.budget.work;
  const Key time = {"time", "", duration_field(spec.budget.seconds)};
  std::vector<Key> keys;
  if (spec.kind == AgentKind::kMinimax) {
    keys = {{"depth", "", integer_field(work, 1, kMaxMinimaxDepth)}, time};
  } else if (spec.kind == AgentKind::kMcts) {
    keys = {{"sims", "", integer_field(work, 1, kMaxSimulations)}, time};
  } else if (spec.kind == AgentKind::kExec) {
    keys = {time, agent_key("args", [&spec](std::string_view text) {
              for (const std::string_view word : words(text)) spec.arguments.emplace_back(word);
            })};
  } else if (is_network(spec) || spec.callback) {
    keys = {{"sims", "", integer_field(work, 0, kMaxSimulations)}, time};
    add_network_keys(spec, keys);
  }
  keys.push_back(agent_key("name", [&spec](std::string_view text) {
    if (text.empty()) throw InputError("it may not be empty");
    spec.label = printable(text);
  }));
  return keys;
}

/// A key that would have no effect is an error, so that no result is put down to it.
void check_keys_fit(const AgentSpec& spec, const std::vector<Key>& keys) {
  const std::set<std::string>& given = spec.keys;
  Names budgets;
  for (const char* key : {"depth", "level", "sims", "time"}) {
    if (given.contains(key)) budgets.emplace_back(key);
  }
  if (budgets.size() > 1) throw InputError("give only one of {}", join(budgets, " and "));
  for (const Key& key : keys) {
    if (given.contains(key.name) && !key.read.holds())
      throw InputError("{} counts only {}", key.name, key.read.words);
  }
  if (given.contains("threads") && !given.contains("time"))
    throw InputError("threads is for play against the clock; give time too");
  if (given.contains("time") && (spec.search.name != "tuned" || given.contains("without"))) {
    throw InputError("with time a network uses alpha-beta; give sims to choose its search");
  }
  if (spec.callback && spec.threads > 1)
    throw InputError("a network of your own is called on one thread, so threads must be 1");
  if (spec.callback && given.contains("precision"))
    throw InputError(
        "precision is for a model file; a network of your own computes as it is written");
  if (spec.model && given.contains("precision") && !spec.in_floats)
    require_gated(*spec.model, "the 8-bit network");
}

void set_keys(AgentSpec& spec, std::string_view text) {
  const std::vector<Key> keys = keys_of(spec);
  const Names names = mapped(keys, &Key::name);
  Settings settings(keys, "the keys are: " + join(names, ", "));
  spec.key_text = text;
  spec.keys = settings.read_inline(text, names[0] == "name" ? "" : names[0]);
  settings.finish();
  check_keys_fit(spec, keys);
}

/// Splits `text` into the longest start that is a path on disk, and the keys after it.
std::optional<std::pair<Path, std::string>> split_path(const std::string& text, const char* marks,
                                                       const SearchPath& folders) {
  for (const Path& folder : folders) {
    for (size_t end = text.size(); end != 0 && end != std::string::npos;
         end = text.find_last_of(marks, end - 1)) {
      if (const Path path = folder / text.substr(0, end); path_exists(path))
        return std::pair(path, text.substr(std::min(end + 1, text.size())));
    }
  }
  return std::nullopt;
}

std::string find_program(AgentSpec& spec, const std::string& text, const SearchPath& folders) {
  auto found = split_path(text, ":,", folders);
  const size_t end = std::min(text.find_first_of(":,"), text.size());
  if (const Path program = find_on_path(text.substr(0, end)); !found && !program.empty())
    found = {program, text.substr(std::min(end + 1, text.size()))};
  if (!found) {
    throw NoSuchAgent(
        "there is no program at that path, or on the PATH (arguments go in a key, as in "
        "exec:python3,args=bot.py 3)");
  }
  spec.path = std::filesystem::absolute(found->first);
  spec.folder = std::filesystem::current_path();
  return found->second;
}

std::string find_model(AgentSpec& spec, const std::string& text, const SearchPath& folders) {
  if (const auto found = split_path(text, ":", folders)) {
    spec.path = found->first;
    spec.model = std::make_shared<Model>(load_model(spec.path));
    return found->second;
  }
  if (text.find_first_of("/.") != std::string::npos) {
    throw NoSuchAgent("agent {}: no such model file, checkpoint or run folder", quote(text));
  }
  throw NoSuchAgent("unknown agent {}; the nearest is {} (agents: {}, or the path of a model)",
                    quote(text), nearest(text.substr(0, text.find(':')), built_in_names()),
                    join(built_in_names(), ", "));
}

AgentKind kind_of(const std::string& text) {
  const Names names = built_in_names();
  const auto name =
      std::find(names.begin(), names.end(), lower(trim(text.substr(0, text.find(':')))));
  return static_cast<AgentKind>(name - names.begin());
}

AgentSpec parse_as(AgentKind kind, const std::string& text, const SearchPath& folders) {
  const size_t colon = std::min(text.find(':'), text.size());
  AgentSpec spec;
  spec.kind = kind;
  spec.label = printable(text);
  spec.budget = default_budget(kind);
  std::string keys = text.substr(std::min(colon + 1, text.size()));
  if (kind == AgentKind::kModel) keys = find_model(spec, text, folders);
  in_context("agent " + quote(text), [&] {
    set_keys(spec, kind == AgentKind::kExec ? find_program(spec, keys, folders) : keys);
  });
  return spec;
}

/// Gives a network that has no path its label and its keys.
AgentSpec with_keys(AgentSpec spec, const std::string& name, const std::string& keys) {
  spec.kind = AgentKind::kModel;
  spec.label = printable(keys.empty() ? name : name + ":" + keys);
  spec.budget = default_budget(spec.kind);
  in_context("agent " + quote(spec.label), [&] {
    set_keys(spec, keys);
    if (spec.model) check_can_run(*spec.model);
  });
  return spec;
}

}  // namespace

AgentSpec parse_agent(const std::string& text, const SearchPath& folders) {
  AgentSpec spec = parse_as(kind_of(text), text, folders);
  if (spec.model) in_context("agent " + quote(text), [&] { check_can_run(*spec.model); });
  return spec;
}

std::vector<AgentSpec> parse_agents(const std::vector<std::string>& texts) {
  return mapped(texts, [](const std::string& text) { return parse_agent(text); });
}

AgentSpec model_agent(std::string_view bytes, const std::string& keys) {
  AgentSpec spec;
  spec.model = std::make_shared<Model>(
      in_context("cannot use the model", [&] { return parse_model(bytes); }));
  return with_keys(spec, "model", keys);
}

AgentSpec callback_agent(std::shared_ptr<const Network> network, const std::string& name,
                         const std::string& keys) {
  AgentSpec spec;
  spec.callback = std::move(network);
  return with_keys(spec, name, keys);
}

PackedAgent pack(const AgentSpec& spec) {
  if (spec.callback) return {spec.key_text, std::nullopt, spec.label, {}};
  if (spec.model) return {spec.key_text, serialize(*spec.model), spec.label, {}};
  const bool is_program = spec.kind == AgentKind::kExec;
  return {fmt::format("{}:{}{}", built_in_names().at(size_t(spec.kind)),
                      is_program ? spec.path.string() + "," : "", spec.key_text),
          std::nullopt, spec.label, spec.folder};
}

AgentSpec unpack(const PackedAgent& packed) {
  AgentSpec spec =
      packed.model ? model_agent(*packed.model, packed.text) : parse_agent(packed.text);
  if (!packed.label.empty()) spec.label = packed.label;
  if (!packed.folder.empty()) spec.folder = packed.folder;
  return spec;
}

AgentSpec parse_model_name(const std::string& text, const SearchPath& folders) {
  const AgentKind kind = kind_of(text);
  if (kind == AgentKind::kPretrained) return parse_as(kind, text, folders);
  if (split_path(text, ":", folders)) return parse_as(AgentKind::kModel, text, folders);
  throw NoSuchAgent(
      "{} is {}; only networks will do here: pretrained, or the path of a model, a checkpoint or a "
      "run",
      quote(text), kind == AgentKind::kModel ? "no file or folder" : "not a network");
}

bool is_network(const AgentSpec& spec) { return spec.model || spec.kind == AgentKind::kPretrained; }

bool builds_table(const AgentSpec& spec) {
  return spec.kind == AgentKind::kPerfect || spec.table_stones > 0;
}

static const Model& model_in_size(const AgentSpec& spec, const Game& game, ModelSize usual) {
  return spec.model ? *spec.model : shipped_model_for(game, spec.size.value_or(usual));
}

const Model& model_of(const AgentSpec& spec, const Game& game) {
  return model_in_size(spec, game, ModelSize::kLarge);
}

const Model& model_to_play(const AgentSpec& spec, const Game& game) {
  const bool is_brisk = spec.budget.seconds > 0 || spec.level > 0;
  return model_in_size(spec, game, is_brisk ? ModelSize::kSmall : ModelSize::kLarge);
}

AgentSpec default_agent(const Game& game) {
  try {
    shipped_model_for(game, ModelSize::kSmall);  // It loads fastest.
    return parse_agent("pretrained");
  } catch (const NoPretrainedModel&) {
    return parse_agent("minimax:12");
  }
}

void make_labels_distinct(std::vector<AgentSpec>& specs) {
  std::set<std::string> labels;
  for (AgentSpec& spec : specs) {
    const std::string label = spec.label;
    for (int copy = 2; !labels.insert(spec.label).second; ++copy)
      spec.label = fmt::format("{} ({})", label, copy);
  }
}

std::vector<DeclaredGame> games_declared_by(const std::vector<AgentSpec>& specs) {
  std::vector<DeclaredGame> declared;
  for (const AgentSpec& spec : specs) {
    if (!spec.model) continue;
    declared.push_back(game_declared_by(
        *spec.model, spec.path.empty() ? "the model" : "the model " + show(spec.path)));
  }
  return declared;
}

}  // namespace kalaha
