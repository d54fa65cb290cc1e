#include "experiments/sweeps/sweep_plan.h"

#include <set>

#include "agents/naming/player_factory.h"
#include "evaluation/truth/reference_suite.h"
#include "experiments/results/comparison.h"
#include "support/config/mistakes.h"
#include "support/stop.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

void check_size(const SweepRequest& request) {
  double runs = double(request.seeds) * double(std::max<size_t>(request.configs.size(), 1)) *
                double(std::max<size_t>(request.cases.size(), 1));
  for (const GivenSettings& values : request.vary) runs *= double(values.size());
  if (runs <= kMostSweepRuns) return;
  throw InputError("this sweep has {} runs, and the limit is {}; vary fewer keys, values or seeds",
                   runs < 1e18 ? with_commas(int64_t(runs)) : fmt::format("{:.3g}", runs),
                   with_commas(kMostSweepRuns));
}

void check_each_setting(const SweepRequest& request, Mistakes& mistakes) {
  // Those that are `apart` must differ in their keys.
  const auto check = [&](const GivenSettings& settings, std::set<std::string> apart, bool varies) {
    for (const GivenSetting& setting : settings) {
      mistakes.attempt(setting.place, [&] {
        canonical_value(setting.key, setting.value);
        if (varies && setting.key == "seed")
          throw InputError(
              "seed cannot be varied: give the number of seeds, which count up from it");
        if (!apart.insert(setting.key).second) throw InputError("{} is given twice", setting.key);
      });
    }
  };
  std::set<std::string> varied;
  for (const GivenSettings& values : request.vary) {
    std::set<std::string> seen;
    for (const GivenSetting& value : values) {
      mistakes.attempt(value.place, [&] {
        if (!seen.insert(canonical_value(value.key, value.value)).second)
          throw InputError("{} has the value {} twice", value.key, quote(value.value));
      });
    }
    check({values.at(0)}, varied, true);
    varied.insert(values[0].key);
  }
  check(request.set, {}, false);
  for (const GivenSettings& one_case : request.cases) check(one_case, varied, true);
}

/// What each row of one config changes. The last key varies fastest.
std::vector<GivenSettings> combinations_of(const SweepRequest& request) {
  std::vector<GivenSettings> all = request.cases;
  if (all.empty()) all.emplace_back();
  for (const GivenSettings& values : request.vary) {
    for (const GivenSettings& start : std::exchange(all, {})) {
      for (const GivenSetting& value : values) all.emplace_back(start).push_back(value);
    }
  }
  return all;
}

std::string label_of(const std::string& config, const std::vector<std::string>& all) {
  const auto has_its_stem = [&](const std::string& other) {
    return Path(other).stem() == Path(config).stem();
  };
  if (config.empty()) return "default";
  return std::ranges::count_if(all, has_its_stem) > 1 ? show(config) : show(Path(config).stem());
}

SweepRow row_with(const SweepRequest& request, const std::string& config_name, const Config& base,
                  const GivenSettings& changes, const std::set<std::string>& varied) {
  std::vector<std::string> assignments;
  for (const GivenSettings* settings : {&request.set, &changes}) {
    for (const GivenSetting& setting : *settings)
      assignments.push_back(setting.key + "=" + setting.value);
  }
  SweepRow row = {"", printable(config_name), {}, amend_config(base, "", "", assignments)};
  const SettingList all = list_settings(row.config);
  std::ranges::copy_if(all, std::back_inserter(row.settings),
                       [&](const auto& setting) { return varied.contains(setting.first); });
  SettingList named;
  for (const GivenSetting& change : changes)
    named.push_back(*std::ranges::find(all, change.key, &SettingList::value_type::first));
  row.name = describe(named);
  if (request.configs.size() > 1 || named.empty())
    row.name = label_of(config_name, request.configs) + (named.empty() ? "" : ", " + row.name);
  // So that the curves end at the table's figures.
  if (row.config.evaluation.suite == "auto") row.config.evaluation.suite = kReferenceName;
  return row;
}

/// `unread_keys`, and those that change nothing in a sweep's table unless they cost a run its time.
SettingList keys_without_effect(const Config& config) {
  SettingList keys = unread_keys(config);
  keys.emplace_back("evaluation.reference_opponent", "as the one opponent that all rows share");
  for (const char* key : {"checkpoint.every", "checkpoint.keep", "evaluation.every",
                          "evaluation.opponents", "evaluation.games", "evaluation.suite"}) {
    if (config.stop.seconds == 0)
      keys.emplace_back(
          key, "for the files and curves of a run, and not for the table, unless stop.time is set");
  }
  return keys;
}

}  // namespace

SweepPlan plan_sweep(const SweepRequest& request, const ReadConfig& read_config) {
  check_size(request);
  Mistakes mistakes;
  std::vector<std::pair<std::string, Config>> bases;
  for (const std::string& name : request.configs)
    mistakes.attempt(
        "", [&] { bases.emplace_back(name, parse_config(read_config(name), show(name))); });
  if (request.configs.empty()) bases.emplace_back("", default_config());
  check_each_setting(request, mistakes);
  mistakes.finish();

  const std::vector<GivenSettings> combinations = combinations_of(request);
  std::set<std::string> varied;
  for (const GivenSettings& changes : combinations) {
    for (const GivenSetting& change : changes) varied.insert(change.key);
  }
  SweepPlan plan = {{}, request.seeds};
  std::set<std::string> names;
  for (const auto& [name, base] : bases) {
    for (const GivenSettings& changes : combinations) {
      throw_if_stopped();
      const SweepRow& row = plan.rows.emplace_back(row_with(request, name, base, changes, varied));
      mistakes.attempt(row.name, [&] {
        if (!names.insert(row.name).second) throw InputError("this row is in the sweep twice");
        if (row.config.stop == Limits())
          throw InputError("its runs would never end; give stop.games or stop.time");
        if (row.config.seed > INT64_MAX - (request.seeds - 1))
          throw InputError("seed is too large to count up from");
      });
    }
  }
  mistakes.finish();
  return plan;
}

void check_keys_have_effect(const SweepPlan& plan) {
  Mistakes mistakes;
  std::map<SettingList, const SweepRow*> experiments;
  for (const SweepRow& row : plan.rows) {
    throw_if_stopped();
    const SettingList unread = keys_without_effect(row.config);
    const auto when_read = [&](const std::string& key) {
      return std::ranges::find(unread, key, &SettingList::value_type::first);
    };
    const SettingList all = list_settings(row.config);
    SettingList read = all;
    std::erase_if(read,
                  [&](const auto& setting) { return when_read(setting.first) != unread.end(); });
    const SweepRow& twin = *experiments.emplace(read, &row).first->second;
    const SettingList twins = list_settings(twin.config);
    for (size_t i = 0; i < all.size(); ++i) {
      const std::string& key = all[i].first;
      if (all[i] == twins[i]) continue;
      mistakes.add(
          row.name,
          fmt::format("{} has no effect here, so this would train {} again: it counts only {}", key,
                      quote(twin.name), when_read(key)->second));
    }
  }
  mistakes.finish();
}

uint64_t memory_needed(const SweepRow& row) {
  Config config = row.config;
  config.threads = std::max(config.threads, 1);
  return memory_needed(config, row.footprint);
}

void settle_on_this_machine(SweepPlan& plan, const MakeLearner& make_learner) {
  Mistakes mistakes;
  const uint64_t memory = available_memory();
  // Loading is slow, and most rows name the same files.
  std::set<std::string> seen;
  for (SweepRow& row : plan.rows) {
    throw_if_stopped();
    Config config = row.config;
    const auto check_once = [&](const char* key, const std::string& value,
                                const std::function<void()>& check) {
      if (seen.insert(fmt::format("{} {} {}", to_string(config.game), key, value)).second)
        mistakes.attempt(row.name, [&] { in_context(key, check); });
    };
    for (const std::string& name : config.evaluation.opponents) {
      check_once("evaluation.opponents", name,
                 [&] { PlayerFactory(config.game, {}).check(named_opponent(config, name)); });
    }
    check_once("evaluation.reference_opponent", config.evaluation.reference_opponent,
               [&] { PlayerFactory(config.game, {}).check(named_reference_opponent(config)); });
    check_once("evaluation.suite", config.evaluation.suite, [&] { named_suite(config); });
    if (const NetworkShape& shape = config.network; !config.initial_model.empty()) {
      check_once("network.init",
                 fmt::format("{} {} {}", to_string(shape), int(shape.value), config.initial_model),
                 [&] { named_model(config); });
    }
    config.threads = std::max(config.threads, 1);
    mistakes.attempt(row.name, [&] {
      row.footprint = footprint_of(*make_learner(config, alone()));
      check_memory(config, row.footprint, memory);
    });
  }
  mistakes.finish();

  std::map<SettingList, Contents> by_names;
  for (SweepRow& row : plan.rows) {
    SettingList names = list_settings(row.config);
    std::erase_if(names, [](const auto& setting) {
      return setting.first.starts_with("selfplay.") || setting.first.starts_with("learner.");
    });
    if (!by_names.contains(names)) by_names[names] = all_contents(row.config);
    row.contents = by_names[names];
  }
}

}  // namespace kalaha
