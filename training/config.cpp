#include "training/config.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "agents/naming/agent_spec.h"
#include "agents/search/searches.h"
#include "evaluation/matches/match.h"
#include "support/config/settings.h"
#include "support/config/yaml_tree.h"
#include "support/mapped.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/named_files.h"
#include "training/network_keys.h"

namespace kalaha {
namespace {

constexpr bool kFixed = true;
constexpr bool kFree = false;
constexpr int64_t kMostGames = 1'000'000'000'000;

Field rules_field(Rules& rules) {
  return scalar_field(
      join(preset_names(), ", ") + ", or switches",
      [&rules](std::string_view text) { rules = Rules(parse_switches(text), rules.pits()); },
      [&rules] { return to_string(rules.switches()); });
}

Field pits_field(Rules& rules) {
  return scalar_field(
      fmt::format("integer, 1 to {}", kMaxPits),
      [&rules](std::string_view text) {
        rules = Rules(rules.switches(), parse_int(text, 1, kMaxPits));
      },
      [&rules] { return std::to_string(rules.pits()); });
}

Field width_field(int& width) {
  const auto set = [&width](std::string_view text) { width = parse_width(text); };
  return scalar_field(fmt::format("multiple of {0}, {0} to {1}", kWidthStep, kMaxWidth), set,
                      [&width] { return std::to_string(width); });
}

Field stone_counts_field(std::vector<int>& counts) {
  return {fmt::format("list of integers, 1 to {}", kMaxStonesPerPit),
          [&counts](const std::vector<std::string>& items) {
            const bool none = items.size() == 1 && lower(items[0]) == "none";
            counts = none ? std::vector<int>() : parse_stone_counts(items);
          },
          [&counts] { return mapped(counts, [](int count) { return std::to_string(count); }); },
          true};
}

Field suite_field(std::string& suite) {
  const auto set = [&suite](std::string_view text) {
    suite = lower(text) == "auto" ? "auto" : text;
  };
  return or_word("none", suite,
                 scalar_field("auto, reference, a path", set, [&suite] { return suite; }));
}

void add_section(std::vector<Key>& keys, const std::string& section, std::vector<Key> more) {
  for (Key& key : more) {
    key.name = section + "." + key.name;
    keys.push_back(std::move(key));
  }
}

Condition when_read(const std::vector<Key>& keys, const std::string& name) {
  return std::ranges::find(keys, name, &Key::name)->read;
}

std::vector<Key> run_keys(Config& c) {
  return {
      {"game.rules", "kalaha", rules_field(c.game.rules),
       "A preset, or switches such as capture=both,leftovers=owner,relay=own.", kFixed},
      {"game.pits", "6", pits_field(c.game.rules), "Pits a side.", kFixed},
      {"game.stones", "4", integer_field(c.game.stones, 1, kMaxStonesPerPit),
       "Stones a pit at the start.", kFixed},
      {"game.more_stones", "[]", stone_counts_field(c.network.more_stones),
       "Other stone counts for the same network to learn. They share half of the games.", kFixed},
      {"seed", "1", integer_field(c.seed, 0, INT64_MAX), "Decides all that is random in the run.",
       kFixed},
      {"threads", "auto", or_word("auto", c.threads, integer_field(c.threads, 1, kMaxThreads)),
       "Threads for self-play and learning together. Under MPI, for each rank."},
      {"device", "auto", choice_field(c.device, {"auto", "cpu", "cuda"}),
       "Where the learner runs. auto takes a GPU for a width of 256 or more."},
      {"stop.games", "100000",
       or_word("none", c.stop.games, integer_field(c.stop.games, 1, kMostGames)),
       "Ends the run after this many games."},
      {"stop.time", "none", or_word("none", c.stop.seconds, duration_field(c.stop.seconds)),
       "Ends the run after this much wall-clock time, summed over resumes."},
      {"checkpoint.every", "30s", duration_field(c.checkpoint_seconds),
       "Time between checkpoints."},
      {"checkpoint.keep", "16", integer_field(c.checkpoints_kept, 4, 10'000),
       "How many checkpoints are kept, spread over the run."},
  };
}

std::vector<Key> shape_keys(Config& c) {
  std::vector<std::string> types = network_types();
  types.emplace_back(kModule);
  const Condition unless_module = {"with a type other than module",
                                   [&c] { return !c.network.is_module(); }};
  std::vector<Key> keys = {
      {"network.type", "gated", choice_field(c.network.type, types),
       "The kind of network. Only gated has fast forms that need no LibTorch. module is your own, "
       "in Python.",
       kFixed},
      {"network.module",
       "none",
       or_word("none", c.module_name, text_field(c.module_name, "a name")),
       "What reports call your module. `kalaha.train` makes one from its class and layers.",
       kFree,
       {"with the type module", [&c] { return c.network.is_module(); }}},
      {"network.width", "64", width_field(c.network.width), "Numbers in each layer.", kFixed,
       unless_module},
      {"network.blocks", "3", integer_field(c.network.blocks, 0, kMaxBlocks),
       "Blocks between the first layer and the last.", kFixed, unless_module},
      {"network.value", "margin", choice_field(c.network.value, value_kind_names()),
       "What the value predicts: the lead in the stones still to be won, or win, draw and loss.",
       kFixed},
      {"network.doubt", "true", choice_field(c.network.has_doubt, {"false", "true"}),
       "Whether the network also learns how wrong its value may be, which the search tuned uses.",
       kFixed},
      {"network.init", "none",
       or_word("none", c.initial_model, text_field(c.initial_model, "pretrained, a path")),
       "A model, checkpoint or run folder whose weights the run starts from. It may be for other "
       "rules or stones.",
       kFixed},
  };
  add_section(keys, "network", network_keys(c.network_keys, c.network.type));
  return keys;
}

std::vector<Key> self_play_search_keys(Config& c) {
  std::vector<Key> keys;
  add_section(keys, "selfplay", search_keys(c.selfplay.search, SearchUse::kSelfPlay));
  return keys;
}

std::vector<Key> self_play_keys(Config& c) {
  const Condition with_certify = {"with selfplay.certify_every",
                                  [&c] { return c.selfplay.certify_every > 0; }};
  return {
      {"selfplay.evaluator",
       "auto",
       choice_field(c.selfplay.evaluator, {"auto", "integer", "libtorch"}),
       "What runs the network in self-play. auto is libtorch on a GPU, and otherwise integer.",
       kFree,
       {"with the type gated", [&c] { return c.network.is_gated(); }}},
      {"selfplay.value_target", "search",
       choice_field(c.selfplay.value_target, {"search", "result"}),
       "TD(lambda) over the searches' values, or the game's result, as in AlphaZero."},
      {"selfplay.lambda",
       "0.8",
       real_field(c.selfplay.lambda, 0, 1),
       "0 trusts this move's search, and 1 the rest of the game.",
       kFree,
       {"with the value_target search",
        [&c] { return c.selfplay.value_target == ValueTarget::kSearch; }}},
      {"selfplay.opening_moves", "24", integer_field(c.selfplay.opening_moves, 0, 100),
       "Each game starts after 0 to this many random moves."},
      {"selfplay.random_moves", "0.12", real_field(c.selfplay.random_moves, 0, 1),
       "The share of later moves that are random."},
      {"selfplay.certify_every", "none",
       or_word("none", c.selfplay.certify_every,
               integer_field(c.selfplay.certify_every, 1, kMostGames)),
       "Games between walks of `certify`, whose lines that are not won become starting positions."},
      {"selfplay.certify_decisions", "100000",
       integer_field(c.selfplay.certify_decisions, 1, 100'000'000),
       "How many of the network's moves each of those walks may follow.", kFree, with_certify},
      {"selfplay.certify_share", "0.1", real_field(c.selfplay.certify_share, 0, 1),
       "The share of games that start from those positions, while there are any.", kFree,
       with_certify},
      {"selfplay.parallel_games", "512", integer_field(c.selfplay.parallel_games, 1, 1 << 20),
       "Games in flight. Each 32 of them can keep one thread busy.", kFixed},
      {"selfplay.moves_per_round", "16", integer_field(c.selfplay.moves_per_round, 1, 1000),
       "Moves that each game in flight makes before it gets new weights. A short run lowers it "
       "toward `stop.games` / `selfplay.parallel_games`, so that it still has many rounds."},
  };
}

std::vector<Key> learning_keys(Config& c) {
  return {
      {"learner.loss", "usual",
       or_word("usual", c.learner.loss, text_field(c.learner.loss, "a name")),
       "What reports call your own loss. `kalaha.train` sets it when it is given one."},
      {"learner.optimizer",
       "muon",
       choice_field(c.learner.optimizer, {"muon", "adamw"}),
       "muon uses Muon for the blocks' matrices and AdamW for the rest.",
       kFree,
       {"with network.blocks above 0", [&c] { return c.network.blocks > 0; }}},
      {"learner.learning_rate", "0.012", real_field(c.learner.learning_rate, 0, 1e9),
       "The peak rate. It falls in a line to zero at the run's limit."},
      {"learner.warmup_steps", "20", integer_field(c.learner.warmup_steps, 0, 1'000'000),
       "Steps over which the rate rises, at the start and after the limits change."},
      {"learner.weight_decay", "0.1", real_field(c.learner.weight_decay, 0, 10),
       "Decoupled weight decay."},
      {"learner.value_weight", "2.5", real_field(c.learner.value_weight, 0, 1000),
       "The weight of the value loss beside the policy loss."},
      {"learner.batch_size", "2048", integer_field(c.learner.batch_size, 1, 1 << 20),
       "Positions a step."},
      {"learner.window", "300000", integer_field(c.learner.window, 100, kMostGames),
       "The replay keeps this many of the latest positions, at 32 bytes each.", kFixed},
      {"learner.reuse", "1", real_field(c.learner.reuse, 0.01, 1000),
       "How often a position is learned from, on average."},

      {"evaluation.every", "auto",
       or_word("auto", c.evaluation.every, integer_field(c.evaluation.every, 1, kMostGames)),
       "Games between evaluations. auto starts at 4,000 and spaces them out."},
      {"evaluation.opponents", "[greedy, minimax:2, minimax:6]",
       list_field(c.evaluation.opponents, "list of agents"), "The baselines to play against."},
      {"evaluation.reference_opponent", "minimax:8",
       text_field(c.evaluation.reference_opponent, "an agent"),
       "Where no suite covers the game, the run is judged by its score against this one."},
      {"evaluation.games", "100", integer_field(c.evaluation.games, 2, kMaxMatchGames),
       "Games against each baseline."},
      {"evaluation.search", "tuned", choice_field(c.evaluation.search.name, search_names()),
       "The search in evaluation. It does not follow selfplay.search, so recipes are judged "
       "alike."},
      {"evaluation.simulations", "64",
       integer_field(c.evaluation.search.simulations, 0, kMaxSimulations),
       "Simulations a move in evaluation.", kFree,
       when_read(search_keys(c.evaluation.search, SearchUse::kPlay), "simulations")},
      {"evaluation.suite", "auto", suite_field(c.evaluation.suite),
       "Solved positions to be judged on, never learned from. auto is the reference suite where "
       "one ships, and otherwise a small set."},
  };
}

std::vector<Key> all_keys(Config& c) {
  std::vector<Key> keys;
  for (const auto part :
       {run_keys, shape_keys, self_play_search_keys, self_play_keys, learning_keys})
    std::ranges::move(part(c), std::back_inserter(keys));
  return keys;
}

Settings settings_of(Config& c) { return Settings(all_keys(c)); }

/// Naming a limit drops the limits that were not named, so `time: 1h` does not stop at the default
/// number of games. Naming only `none` lifts just that one.
void replace_limits(Limits& limits, const std::set<std::string>& given) {
  const bool games = given.contains("stop.games");
  const bool time = given.contains("stop.time");
  if (games && limits.games > 0 && !time) limits.seconds = 0;
  if (time && limits.seconds > 0 && !games) limits.games = 0;
}

void check_files(const Config& config, Settings& settings) {
  for (const std::string& opponent : config.evaluation.opponents)
    settings.check("evaluation.opponents", [&] { named_opponent(config, opponent); });
  settings.check("evaluation.reference_opponent", [&] { named_reference_opponent(config); });
  settings.check("evaluation.suite", [&] { named_suite(config); });
  if (!config.initial_model.empty()) settings.check("network.init", [&] { named_model(config); });
}

void read_over(Settings& settings, Config& config, std::string_view yaml,
               const std::string& file_name, const std::vector<std::string>& assignments) {
  replace_limits(config.stop, settings.read_yaml(parse_yaml(yaml, file_name), file_name));
  replace_limits(config.stop, settings.assign(assignments));
  config.network.keys = keys_for(config.network.type, config.network_keys);
  // Such keys are not stored, so a checkpoint's config and model would differ by them.
  if (config.network.is_module()) {
    config.network.width = NetworkShape().width;
    config.network.blocks = NetworkShape().blocks;
  }
}

}  // namespace

Config default_config() { return parse_config("", ""); }

Config parse_config(std::string_view yaml, const std::string& file_name,
                    const std::vector<std::string>& assignments, FileChecks checks) {
  Config config;
  Settings settings = settings_of(config);
  settings.set_defaults();
  read_over(settings, config, yaml, file_name, assignments);
  if (checks == FileChecks::kAll) check_files(config, settings);
  settings.finish();
  return config;
}

Config amend_config(Config base, std::string_view yaml, const std::string& file_name,
                    const std::vector<std::string>& assignments) {
  Settings settings = settings_of(base);
  read_over(settings, base, yaml, file_name, assignments);
  settings.finish();
  return base;
}

Config parse_stored_config(std::string_view yaml, const std::string& file_name) {
  return amend_config(parse_config("", "", {"network.doubt=false"}), yaml, file_name);
}

std::string to_yaml(Config config, bool with_comments) {
  std::vector<Key> keys = all_keys(config);
  // A run that is stored without the keys of other types also opens in a build that lacks those.
  std::erase_if(keys, [&](const Key& key) {
    return !with_comments && section_of(key.name) == "network" && !key.read.holds();
  });
  return Settings(keys).to_yaml(with_comments);
}

SettingList list_settings(Config config) {
  return mapped(all_keys(config),
                [](const Key& key) { return std::pair(key.name, value_of(key)); });
}

SettingList unread_keys(Config config) {
  SettingList unread;
  for (const Key& key : all_keys(config)) {
    if (!key.read.holds()) unread.emplace_back(key.name, key.read.words);
  }
  return unread;
}

nlohmann::ordered_json settings_json(const SettingList& settings) {
  auto object = nlohmann::ordered_json::object();
  for (const auto& [key, value] : settings) {
    const auto typed = nlohmann::ordered_json::parse(value, nullptr, false);
    object[key] = typed.is_discarded() ? nlohmann::ordered_json(value) : typed;
  }
  return object;
}

std::string canonical_value(const std::string& key, const std::string& value) {
  Config config;
  return settings_of(config).set_one(key, value);
}

std::string config_reference() {
  Config config = default_config();
  return settings_of(config).to_markdown();
}

void check_resumable(Config before, Config after) {
  const SettingList old = list_settings(std::move(before));
  Mistakes mistakes;
  for (size_t i = 0; const Key& key : all_keys(after)) {
    if (const std::string& was = old[i++].second; key.fixed && value_of(key) != was)
      mistakes.add(
          "",
          fmt::format("{}: this cannot change on resume (the run has {}, not {}); start a new run",
                      key.name, was, value_of(key)));
  }
  mistakes.finish();
}

bool wants_gpu(const Config& config) {
  constexpr int kNarrowestForGpu = 256;
  return config.device == Device::kCuda ||
         (config.device == Device::kAuto && config.network.width >= kNarrowestForGpu);
}

int thread_count(const Config& config, int ranks_on_these_cores) {
  return config.threads > 0 ? config.threads
                            : std::max(1, available_threads() / ranks_on_these_cores);
}

}  // namespace kalaha
