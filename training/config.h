// Everything that a training run can be told. config.cpp declares each key once, but for those
// that a search or a type of network declares itself.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "agents/search/search.h"
#include "models/shape.h"
#include "support/system/files.h"

namespace kalaha {

enum class Device : uint8_t { kAuto, kCpu, kCuda };
enum class Evaluator : uint8_t { kAuto, kInteger, kLibTorch };
enum class Optimizer : uint8_t { kMuon, kAdamW };
enum class ValueTarget : uint8_t { kSearch, kResult };

/// 0 stands for no limit.
struct Limits {
  int64_t games = 0;
  double seconds = 0;
  bool operator==(const Limits&) const = default;
};

struct SelfPlayConfig {
  SearchSettings search;
  Evaluator evaluator = Evaluator::kAuto;
  ValueTarget value_target = ValueTarget::kSearch;
  double lambda = 0;
  int opening_moves = 0;
  double random_moves = 0;
  int64_t certify_every = 0;  ///< Games; 0 for never.
  int certify_decisions = 0;
  double certify_share = 0;
  int parallel_games = 0;
  int moves_per_round = 0;
};

struct LearnerConfig {
  std::string loss;  ///< The name of a user's loss; empty for ours.
  Optimizer optimizer = Optimizer::kMuon;
  double learning_rate = 0;
  int warmup_steps = 0;
  double weight_decay = 0;
  double value_weight = 0;
  int batch_size = 0;
  int64_t window = 0;
  double reuse = 0;
};

struct EvaluationConfig {
  int64_t every = 0;  ///< Games; 0 for auto.
  std::vector<std::string> opponents;
  std::string reference_opponent;
  int games = 0;
  SearchSettings search;
  std::string suite;  ///< `auto`, `reference`, a path, or empty for none.
};

struct Config {
  Game game;
  int64_t seed = 0;
  int threads = 0;  ///< 0 for auto.
  Device device = Device::kAuto;
  Limits stop;
  double checkpoint_seconds = 0;
  int checkpoints_kept = 0;
  NetworkShape network;
  std::map<std::string, double> network_keys;  ///< Of all types. `network` has those of its own.
  std::string module_name;    ///< Of a user's module, so that reports can tell it from others.
  std::string initial_model;  ///< Empty for random weights.
  SelfPlayConfig selfplay;
  LearnerConfig learner;
  EvaluationConfig evaluation;
  /// No key: where relative paths are looked for, in turn. An empty one is the current folder.
  std::vector<Path> folders = {""};
};

/// Keys with their values, as YAML.
using SettingList = std::vector<std::pair<std::string, std::string>>;

/// Which of the files that a config names must be there now.
enum class FileChecks : uint8_t { kNone, kAll };

Config default_config();

/// Defaults, then the YAML, then `KEY=VALUE` assignments. Throws one InputError with all mistakes.
Config parse_config(std::string_view yaml, const std::string& file_name,
                    const std::vector<std::string>& assignments = {},
                    FileChecks checks = FileChecks::kNone);

/// The same, with `base` in place of the defaults.
Config amend_config(Config base, std::string_view yaml, const std::string& file_name,
                    const std::vector<std::string>& assignments = {});

/// For the YAML that a run or a sweep has stored. It lacks the keys that came after its release,
/// and those get the values with which it goes on as it began.
Config parse_stored_config(std::string_view yaml, const std::string& file_name);

std::string to_yaml(Config config, bool with_comments = false);
/// Each key with its value, in the order of declaration.
SettingList list_settings(Config config);
/// The keys that have no effect in this config, each with the words for when it would have.
SettingList unread_keys(Config config);
/// As an object, in which numbers and lists of them are not text.
nlohmann::ordered_json settings_json(const SettingList& settings);
/// `value` as `list_settings` would spell it. Throws InputError if the key cannot have it.
std::string canonical_value(const std::string& key, const std::string& value);
/// The table of all keys, in Markdown.
std::string config_reference();

/// Throws InputError that names each key which differs, yet may not change during a run.
void check_resumable(Config before, Config after);

/// Whether the learner takes a GPU if there is one.
bool wants_gpu(const Config& config);

/// For one rank. With `auto`, ranks that run on the same cores divide them.
int thread_count(const Config& config, int ranks_on_these_cores = 1);

}  // namespace kalaha
