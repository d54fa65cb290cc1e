#include "experiments/results/comparison.h"

#include <map>
#include <set>

#include "support/mapped.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr size_t kMostSettingsInAName = 4;

/// Of many settings that differ, enough to tell `group` from the others. The most varied go first.
std::string telling_settings(const RunGroup& group, const std::vector<RunGroup>& all) {
  std::vector<std::pair<double, size_t>> order;
  for (size_t key = 0; key < group.settings.size(); ++key) {
    std::set<std::string_view> values;
    for (const RunGroup& other : all) values.insert(other.settings[key].second);
    const bool is_recipe = group.settings[key].first == "selfplay.search";
    order.emplace_back(-double(values.size()) - (is_recipe ? 0.5 : 0), key);
  }
  std::ranges::sort(order);
  auto alike = mapped(all, [](const RunGroup& other) { return &other; });
  SettingList chosen;
  for (const auto& entry : order) {
    const size_t key = entry.second;
    const auto differs = [&](const RunGroup* other) {
      return other->settings[key] != group.settings[key];
    };
    if (std::erase_if(alike, differs) > 0) chosen.push_back(group.settings[key]);
  }
  return describe(chosen) + ", and more";
}

std::string folders_of(const RunGroup& group, const std::vector<ReportedRun>& runs) {
  if (group.runs.size() > 3) return printable(runs[group.runs[0]].name) + " and others";
  return join(mapped(group.runs, [&](size_t run) { return printable(runs[run].name); }), ", ");
}

/// For each run, the settings in which any of them differ.
std::vector<SettingList> differing_settings(const std::vector<ReportedRun>& runs) {
  std::vector<SettingList> lists;
  std::set<std::string> keys;
  for (const ReportedRun& run : runs) {
    lists.push_back(list_settings(run.config));
    for (size_t i = 0; const auto& [key, value] : lists.back()) {
      if (value != lists[0][i++].second && !is_incidental(key)) keys.insert(key);
    }
  }
  for (SettingList& list : lists)
    std::erase_if(list, [&](const auto& setting) { return !keys.contains(setting.first); });
  return lists;
}

}  // namespace

Comparison group_by_seed(std::vector<ReportedRun> runs) {
  std::vector<RunGroup> groups;
  std::map<SettingList, std::vector<size_t>> groups_with;
  for (size_t run = 0; const SettingList& settings : differing_settings(runs)) {
    const auto lacks_this_seed = [&](size_t group) {
      return std::ranges::none_of(groups[group].runs, [&](size_t other) {
        return runs[other].config.seed == runs[run].config.seed;
      });
    };
    std::vector<size_t>& alike = groups_with[settings];
    const auto found = std::ranges::find_if(alike, lacks_this_seed);
    const size_t group = found != alike.end() ? *found : alike.emplace_back(groups.size());
    if (group == groups.size()) groups.push_back({"", "", settings, {}});
    groups[group].runs.push_back(run++);
  }
  for (RunGroup& group : groups) {
    group.name = group.settings.size() > kMostSettingsInAName ? telling_settings(group, groups)
                                                              : describe(group.settings);
    if (group.name.empty() || groups_with[group.settings].size() > 1)
      group.name += (group.name.empty() ? "" : ": ") + folders_of(group, runs);
  }
  return {std::move(runs), std::move(groups)};
}

bool is_incidental(const std::string& key) {
  return key == "seed" || key == "threads" || key == "device" || key.starts_with("checkpoint.");
}

std::string describe(const SettingList& settings) {
  return join(mapped(settings, [](const auto& one) { return one.first + "=" + one.second; }), ", ");
}

}  // namespace kalaha
