#include "agents/agent_spec.h"

#include <algorithm>

#include "agents/baselines/baselines.h"
#include "agents/network_agent.h"
#include "agents/search/searches.h"
#include "support/child_process.h"
#include "support/machine.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

using Names = std::vector<std::string>;

/// In the order of AgentKind.
Names built_in_names() {
  return {"random", "greedy", "perfect", "minimax", "mcts", "pretrained", "exec"};
}

/// The first is the key that a bare value sets.
Names keys_of(AgentKind kind) {
  switch (kind) {
    case AgentKind::kMinimax:
      return {"depth", "time", "name"};
    case AgentKind::kMcts:
      return {"sims", "time", "name"};
    case AgentKind::kExec:
      return {"time", "args", "name"};
    case AgentKind::kPretrained: {
      Names keys = keys_of(AgentKind::kModel);
      keys.emplace_back("size");
      return keys;
    }
    case AgentKind::kModel:
      return {"sims",    "time",    "level", "search",  "c_puct",    "c_visit",
              "c_scale", "without", "table", "threads", "precision", "name"};
    default:
      return {"name"};
  }
}

Budget default_budget(AgentKind kind) {
  switch (kind) {
    case AgentKind::kMinimax:
      return {6};
    case AgentKind::kMcts:
      return {1000};
    case AgentKind::kExec:
      return {0, 1.0};
    default:
      return {kDefaultSimulations};
  }
}

void set_key(AgentSpec& spec, const std::string& key, std::string_view value) {
  if (key == "depth") {
    spec.budget.work = parse_int(value, 1, kMaxMinimaxDepth);
  } else if (key == "sims") {
    spec.budget.work = parse_int(value, spec.kind == AgentKind::kMcts ? 1 : 0, kMaxSimulations);
  } else if (key == "time") {
    spec.budget.seconds = parse_duration(value);
  } else if (key == "level") {
    spec.level = parse_int(value, 1, kMaxLevel);
  } else if (key == "search") {
    spec.search.name = search_names()[parse_choice(value, search_names())];
  } else if (key == "c_puct") {
    spec.search.c_puct = parse_real(value, 0, kLargestSearchConstant);
  } else if (key == "c_visit") {
    spec.search.c_visit = parse_real(value, 0, kLargestSearchConstant);
  } else if (key == "c_scale") {
    spec.search.c_scale = parse_real(value, 0, kLargestSearchConstant);
  } else if (key == "without") {
    spec.search.without = parse_departures(value);
  } else if (key == "table") {
    spec.table_stones = parse_int(value, 0, kMaxStones);
  } else if (key == "threads") {
    spec.threads = parse_threads(value);
    if (spec.threads == 0) spec.threads = available_threads();
  } else if (key == "precision") {
    spec.in_floats = parse_choice(value, {"integer", "float"}) == 1;
  } else if (key == "size") {
    spec.size = ModelSize(parse_choice(value, {"large", "small"}));
  } else if (key == "args") {
    for (const std::string_view word : words(value)) spec.arguments.emplace_back(word);
  } else if (value.empty()) {
    throw InputError("it may not be empty");
  } else {
    spec.label = printable(value);
  }
}

/// A key that would have no effect is an error, so that no result is put down to it.
void check_keys_fit(const AgentSpec& spec) {
  const std::set<std::string>& given = spec.keys;
  Names budgets;
  for (const char* key : {"depth", "level", "sims", "time"}) {
    if (given.contains(key)) budgets.emplace_back(key);
  }
  if (budgets.size() > 1) throw InputError("give only one of {}", join(budgets, " and "));
  for (const auto& [key, search] : {std::pair{"c_puct", "puct"},
                                    {"c_visit", "gumbel"},
                                    {"c_scale", "gumbel"},
                                    {"without", "tuned"}}) {
    if (given.contains(key) && spec.search.name != search)
      throw InputError("{} is a setting of search={}", key, search);
  }
  if (given.contains("threads") && !given.contains("time"))
    throw InputError("threads is for play against the clock; give time too");
  if (given.contains("time") && (spec.search.name != "tuned" || given.contains("without"))) {
    throw InputError("with time a network uses alpha-beta; give sims to choose its search");
  }
}

bool starts_with_a_key(std::string_view item) {
  const size_t end = lower(item).find_first_not_of("abcdefghijklmnopqrstuvwxyz_ ");
  return end != std::string::npos && item[end] == '=' && words(item.substr(0, end)).size() == 1;
}

/// The parts between commas. A program's arguments keep theirs, up to the next `KEY=`.
std::vector<std::string_view> items_in(std::string_view text) {
  std::vector<std::string_view> items;
  for (const std::string_view item : words(text, ",")) {
    const bool in_arguments = !items.empty() && starts_with_a_key(items.back()) &&
                              split_assignment(items.back()).key == "args";
    if (in_arguments && !starts_with_a_key(item)) {
      items.back() = {items.back().begin(), item.end()};
    } else {
      items.push_back(item);
    }
  }
  return items;
}

void set_keys(AgentSpec& spec, std::string_view text) {
  spec.key_text = text;
  const Names keys = keys_of(spec.kind);
  std::set<std::string>& given = spec.keys;
  for (const std::string_view item : items_in(text)) {
    const bool bare = item.find('=') == std::string_view::npos;
    if (bare && (!given.empty() || keys[0] == "name")) {
      throw InputError("expected KEY=VALUE, got {}; the keys are: {}", quote(item),
                       join(keys, ", "));
    }
    const Assignment setting = bare ? Assignment{keys[0], item} : split_assignment(item);
    if (std::find(keys.begin(), keys.end(), setting.key) == keys.end()) {
      throw InputError("unknown key {}; the keys are: {}", quote(setting.key), join(keys, ", "));
    }
    if (!given.insert(setting.key).second) throw InputError("{} is given twice", setting.key);
    in_context(setting.key, [&] { set_key(spec, setting.key, setting.value); });
  }
  check_keys_fit(spec);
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
  check_program(found->first);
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

}  // namespace

AgentSpec parse_agent(const std::string& text, const SearchPath& folders) {
  return parse_as(kind_of(text), text, folders);
}

std::vector<AgentSpec> parse_agents(const std::vector<std::string>& texts) {
  std::vector<AgentSpec> specs;
  specs.reserve(texts.size());
  for (const std::string& text : texts) specs.push_back(parse_agent(text));
  return specs;
}

AgentSpec model_agent(std::string_view bytes, const std::string& keys) {
  AgentSpec spec;
  spec.kind = AgentKind::kModel;
  spec.label = keys.empty() ? "model" : "model:" + printable(keys);
  spec.budget = default_budget(spec.kind);
  spec.model = std::make_shared<Model>(
      in_context("cannot use the model", [&] { return parse_model(bytes); }));
  in_context("agent " + quote(spec.label), [&] { set_keys(spec, keys); });
  return spec;
}

PackedAgent pack(const AgentSpec& spec) {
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

bool continues_agent(const std::string& agent, const std::string& item) {
  if (agent.find(':') == std::string::npos || item.find('=') == std::string::npos) return false;
  Names keys = keys_of(AgentKind::kPretrained);
  keys.insert(keys.end(), {"depth", "args"});
  return std::ranges::count(keys, split_assignment(item).key) > 0 && !split_path(item, ":", {""});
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

std::vector<GameCarrier> carriers_of(const std::vector<AgentSpec>& specs) {
  std::vector<GameCarrier> carriers;
  for (const AgentSpec& spec : specs) {
    if (!spec.model) continue;
    carriers.push_back(
        carrier_of(*spec.model, spec.path.empty() ? "the model" : "the model " + show(spec.path)));
  }
  return carriers;
}

}  // namespace kalaha
