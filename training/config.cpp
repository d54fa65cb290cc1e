#include "training/config.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "agents/agent_spec.h"
#include "agents/search/searches.h"
#include "agents/search/tuned/tuned.h"
#include "evaluation/match.h"
#include "support/config/settings.h"
#include "support/machine.h"
#include "support/numbers.h"
#include "support/text.h"
#include "training/named_files.h"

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
  const auto set = [&width](std::string_view text) {
    const int value = parse_int(text, kWidthStep, kMaxWidth);
    if (value % kWidthStep != 0)
      throw InputError("expected a multiple of {}, got {}", kWidthStep, value);
    width = value;
  };
  return scalar_field(fmt::format("multiple of {0}, {0} to {1}", kWidthStep, kMaxWidth), set,
                      [&width] { return std::to_string(width); });
}

Field stone_counts_field(std::vector<int>& counts) {
  return {fmt::format("list of integers, 1 to {}", kMaxStonesPerPit),
          [&counts](const std::vector<std::string>& items) {
            const bool none = items.size() == 1 && lower(items[0]) == "none";
            counts = none ? std::vector<int>() : parse_stone_counts(items);
          },
          [&counts] { return fmt::format("[{}]", fmt::join(counts, ", ")); }, true};
}

Field suite_field(std::string& suite) {
  const auto set = [&suite](std::string_view text) {
    suite = lower(text) == "auto" ? "auto" : text;
  };
  return or_word("none", suite,
                 scalar_field("auto, reference, a path", set, [&suite] { return suite; }));
}

Field search_field(std::string& name) {
  return choice_field(
      search_names(), [&name](size_t index) { name = search_names()[index]; },
      [&name] { return parse_choice(name, search_names()); });
}

Field departures_field(unsigned& without) {
  const auto set = [&without](const std::vector<std::string>& items) {
    const std::string all = join(items, "+");
    without = all.empty() || lower(all) == "none" ? 0 : parse_departures(all);
  };
  const auto get = [&without] {
    std::vector<std::string> names;
    for (unsigned bit = 0; bit < departure_names().size(); ++bit) {
      if ((without >> bit & 1) != 0) names.push_back(departure_names()[bit]);
    }
    return fmt::format("[{}]", join(names, ", "));
  };
  return {"list of " + join(departure_names(), ", "), set, get, true};
}

/// Of the searches that ship, only `readers` read the key. One that you add may read any.
Condition with_search(const SearchSettings& search, const std::vector<std::string>& readers) {
  const std::string others = join({readers.begin(), readers.end() - 1}, ", ");
  return {
      fmt::format("with the search {}{}{}", others, others.empty() ? "" : " or ", readers.back()),
      [&search, readers] {
        constexpr std::array kShipped = {"tuned", "gumbel", "puct", "one-ply"};
        return std::ranges::count(readers, search.name) > 0 ||
               std::ranges::count(kShipped, search.name) == 0;
      }};
}

Condition both(const Condition& first, const std::string& words,
               const std::function<bool()>& second) {
  return {fmt::format("{}, {}", first.words, words), [=] { return first.holds() && second(); }};
}

Condition with_departure(const SearchSettings& search, Departure departure) {
  return both(with_search(search, {"tuned"}),
              "unless selfplay.without has " + departure_names()[size_t(departure)],
              [&search, departure] { return (search.without >> int(departure) & 1) == 0; });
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

      {"network.width", "64", width_field(c.network.width), "Numbers in each layer.", kFixed},
      {"network.blocks", "3", integer_field(c.network.blocks, 0, kMaxBlocks),
       "Gated residual blocks.", kFixed},
      {"network.value", "margin", choice_field(c.network.value, value_kind_names()),
       "What the value predicts: the lead in the stones still to be won, or win, draw and loss.",
       kFixed},
      {"network.init", "none",
       or_word("none", c.initial_model, text_field(c.initial_model, "pretrained, a path")),
       "A model, checkpoint or run folder whose weights the run starts from. It may be for other "
       "rules or stones.",
       kFixed},
  };
}

std::vector<Key> self_play_keys(Config& c) {
  SearchSettings& search = c.selfplay.search;
  const Condition with_puct = with_search(search, {"puct"});
  const Condition with_sigma = {
      "with the search gumbel, or with tuned if selfplay.without has slope",
      [gumbel = with_search(search, {"gumbel"}), slope = with_departure(search, Departure::kSlope),
       &search] { return gumbel.holds() || (search.name == "tuned" && !slope.holds()); }};
  const Condition with_certify = {"with selfplay.certify_every",
                                  [&c] { return c.selfplay.certify_every > 0; }};
  return {
      {"selfplay.search", "tuned", search_field(search.name), "The search that self-play uses."},
      {"selfplay.simulations", "16", integer_field(search.simulations, 1, 100'000),
       "Simulations a move.", kFree, with_search(search, {"tuned", "gumbel", "puct"})},
      {"selfplay.considered_moves", "6", integer_field(search.considered_moves, 2, kMaxPits),
       "How many of the root's moves enter sequential halving.", kFree,
       with_search(search, {"tuned", "gumbel"})},
      {"selfplay.logits_per_stone", "1", real_field(search.logits_per_stone, 0.01, 100),
       "How much one stone of value shifts the improved policy.", kFree,
       with_departure(search, Departure::kSlope)},
      {"selfplay.backup", "best", choice_field(search.backs_up_mean, {"best", "mean"}),
       "Whether a node's value is that of its best child, or the mean over its visits.", kFree,
       with_departure(search, Departure::kBest)},
      {"selfplay.without", "[]", departures_field(search.without),
       "Departures from Gumbel's search to switch off, such as [flat, proofs]. That runs "
       "the plain, slow twin.",
       kFree, with_search(search, {"tuned"})},
      {"selfplay.c_visit", "50", real_field(search.c_visit, 0, kLargestSearchConstant),
       "sigma(q) is (c_visit + the most visits) * c_scale * q.", kFree, with_sigma},
      {"selfplay.c_scale", "0.1", real_field(search.c_scale, 0, kLargestSearchConstant),
       "See c_visit.", kFree, with_sigma},
      {"selfplay.c_puct", "1.5", real_field(search.c_puct, 0, kLargestSearchConstant),
       "The weight of the prior beside the values.", kFree, with_puct},
      {"selfplay.dirichlet_alpha", "1", real_field(search.dirichlet_alpha, 0.03, 100),
       "The smaller it is, the more the root's noise favours one move.", kFree,
       both(with_puct, "and a dirichlet_share above 0",
            [&search] { return search.dirichlet_share > 0; })},
      {"selfplay.dirichlet_share", "0.25", real_field(search.dirichlet_share, 0, 1),
       "The share of the root's prior that is noise.", kFree, with_puct},
      {"selfplay.temperature_moves", "30", integer_field(search.temperature_moves, 0, 1000),
       "A game's first moves are drawn by their visits. Later ones are the most visited.", kFree,
       with_puct},
      {"selfplay.evaluator", "auto",
       choice_field(c.selfplay.evaluator, {"auto", "integer", "libtorch"}),
       "What runs the network in self-play. auto is libtorch on a GPU, and otherwise integer."},
      {"selfplay.value_target", "search",
       choice_field(c.selfplay.value_target, {"search", "result"}),
       "TD(lambda) over the searches' values, or the game's result, as in AlphaZero."},
      {"selfplay.lambda",
       "0.92",
       real_field(c.selfplay.lambda, 0, 1),
       "0 trusts this move's search, and 1 the rest of the game.",
       kFree,
       {"with the value_target search",
        [&c] { return c.selfplay.value_target == ValueTarget::kSearch; }}},
      {"selfplay.opening_moves", "14", integer_field(c.selfplay.opening_moves, 0, 100),
       "Each game starts after 0 to this many random moves."},
      {"selfplay.random_moves", "0.06", real_field(c.selfplay.random_moves, 0, 1),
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
      {"selfplay.moves_per_round", "8", integer_field(c.selfplay.moves_per_round, 1, 1000),
       "Moves that each game in flight makes before it gets new weights."},
  };
}

std::vector<Key> learning_keys(Config& c) {
  return {
      {"learner.optimizer",
       "muon",
       choice_field(c.learner.optimizer, {"muon", "adamw"}),
       "muon uses Muon for the blocks' matrices and AdamW for the rest.",
       kFree,
       {"with network.blocks above 0", [&c] { return c.network.blocks > 0; }}},
      {"learner.learning_rate", "0.014", real_field(c.learner.learning_rate, 0, 1e9),
       "The peak rate. It falls in a line to zero at the run's limit."},
      {"learner.warmup_steps", "20", integer_field(c.learner.warmup_steps, 0, 1'000'000),
       "Steps over which the rate rises, at the start and after the limits change."},
      {"learner.weight_decay", "0.1", real_field(c.learner.weight_decay, 0, 10),
       "Decoupled weight decay."},
      {"learner.value_weight", "1", real_field(c.learner.value_weight, 0, 1000),
       "The weight of the value loss beside the policy loss."},
      {"learner.batch_size", "2048", integer_field(c.learner.batch_size, 1, 1 << 20),
       "Positions a step."},
      {"learner.window", "300000", integer_field(c.learner.window, 100, kMostGames),
       "The replay keeps this many of the latest positions, at 32 bytes each.", kFixed},
      {"learner.reuse", "1.5", real_field(c.learner.reuse, 0.01, 1000),
       "How often a position is learned from, on average."},

      {"evaluation.every", "auto",
       or_word("auto", c.evaluation.every, integer_field(c.evaluation.every, 1, kMostGames)),
       "Games between evaluations. auto starts at 4,000 and spaces them out."},
      {"evaluation.opponents", "[greedy, minimax:2, minimax:6]",
       list_field(c.evaluation.opponents, "list of agents", continues_agent),
       "The baselines to play against."},
      {"evaluation.reference_opponent", "minimax:8",
       text_field(c.evaluation.reference_opponent, "an agent"),
       "Where no suite covers the game, the run is judged by its score against this one."},
      {"evaluation.games", "100", integer_field(c.evaluation.games, 2, kMaxMatchGames),
       "Games against each baseline."},
      {"evaluation.search", "tuned", search_field(c.evaluation.search.name),
       "The search in evaluation. It does not follow selfplay.search, so recipes are judged "
       "alike."},
      {"evaluation.simulations", "64",
       integer_field(c.evaluation.search.simulations, 0, kMaxSimulations),
       "Simulations a move in evaluation.", kFree,
       with_search(c.evaluation.search, {"tuned", "gumbel", "puct"})},
      {"evaluation.suite", "auto", suite_field(c.evaluation.suite),
       "Solved positions to be judged on, never learned from. auto is the reference suite where "
       "one ships, and otherwise a small set."},
  };
}

Settings settings_of(Config& c) {
  std::vector<Key> keys;
  for (const auto part : {run_keys, self_play_keys, learning_keys})
    std::ranges::move(part(c), std::back_inserter(keys));
  return Settings(std::move(keys));
}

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
  replace_limits(config.stop, settings.read_yaml(yaml, file_name));
  replace_limits(config.stop, settings.assign(assignments));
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

std::string to_yaml(Config config, bool with_comments) {
  return settings_of(config).to_yaml(with_comments);
}

SettingList list_settings(Config config) {
  SettingList list;
  const Settings settings = settings_of(config);
  for (const Key& key : settings.keys()) list.emplace_back(key.name, key.field.get());
  return list;
}

SettingList unread_keys(Config config) {
  SettingList unread;
  const Settings settings = settings_of(config);
  for (const Key& key : settings.keys()) {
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
  Config config;
  return settings_of(config).to_markdown();
}

void check_resumable(Config before, Config after) {
  const Settings old_settings = settings_of(before);
  Settings settings = settings_of(after);
  for (size_t i = 0; i < settings.keys().size(); ++i) {
    const Key& key = settings.keys()[i];
    const std::string was = old_settings.keys()[i].field.get();
    if (!key.fixed || key.field.get() == was) continue;
    settings.check(key.name, [&] {
      throw InputError("this cannot change on resume (the run has {}, not {}); start a new run",
                       was, key.field.get());
    });
  }
  settings.finish();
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
