#include "experiments/sweeps/sweep_request.h"

#include <algorithm>
#include <functional>

#include "support/config/settings.h"
#include "support/config/yaml_tree.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

using NodeKind = YamlNode::Kind;

/// The value as it would be written after `KEY=` on a command line.
std::string value_text(const YamlNode& node) {
  if (node.kind == NodeKind::kMap) throw InputError("expected a value, got a section");
  if (node.kind != NodeKind::kList) return std::string(trim(node.text));
  std::vector<std::string> items;
  for (const YamlNode& item : node.children) {
    if (item.kind != NodeKind::kText) throw InputError("a list's items must be plain text");
    items.push_back(yaml_scalar(item.text));
  }
  return fmt::format("[{}]", join(items, ", "));
}

GivenSettings values_in(const std::string& key, const YamlNode& list, const std::string& place) {
  GivenSettings values;
  for (const YamlNode& item : list.children) {
    if (item.kind == NodeKind::kEmpty) throw InputError("value {} is empty", values.size() + 1);
    values.push_back({key, value_text(item), place});
  }
  if (values.empty()) throw InputError("it has no values");
  return values;
}

/// The keys of a sweep's file. Under three of them stand a config's keys.
class SweepFileReader {
 public:
  explicit SweepFileReader(std::string file_name)
      : file_name_(std::move(file_name)),
        settings_(keys(), "a config's keys go under set or vary") {}

  bool knows(const YamlNode& entry) const {
    return std::ranges::count(settings_.keys(), entry.key, &Key::name) > 0;
  }

  SweepRequest read(const YamlNode& root) {
    settings_.read_yaml(root, file_name_);
    settings_.finish();
    return request_;
  }

 private:
  using Visit = std::function<void(const std::string& key, const YamlNode& value)>;

  std::vector<Key> keys() {
    const auto nested = [this](void (SweepFileReader::*read_part)(const YamlNode&)) {
      return Field{"", nullptr, nullptr, false, std::bind_front(read_part, this)};
    };
    return {
        {"configs", "", nested(&SweepFileReader::read_configs)},
        {"config", "", nested(&SweepFileReader::read_configs)},
        {"seeds", "", integer_field(request_.seeds, 1, kMostSweepRuns)},
        {"set", "", nested(&SweepFileReader::read_set)},
        {"vary", "", nested(&SweepFileReader::read_varied)},
        {"cases", "", nested(&SweepFileReader::read_cases)},
        {"jobs", "", or_word("auto", request_.jobs, integer_field(request_.jobs, 1, kMaxThreads))},
        {"out", "", text_field(request_.out, "a path")}};
  }

  std::string place_of(const YamlNode& node) const {
    return fmt::format("{}:{}", file_name_, node.line);
  }

  void read_configs(const YamlNode& entry) {
    const bool is_one = entry.kind == NodeKind::kText && entry.text.find(',') == std::string::npos;
    if (is_one) return request_.configs.push_back(value_text(entry));
    for (const GivenSetting& name : values_of("", entry)) request_.configs.push_back(name.value);
  }

  void read_set(const YamlNode& entry) { request_.set = settings_in(entry); }

  void read_varied(const YamlNode& entry) {
    for_each_key(entry, "", [&](const std::string& key, const YamlNode& values) {
      request_.vary.push_back(values_of(key, values));
    });
  }

  void read_cases(const YamlNode& entry) {
    if (entry.kind == NodeKind::kText || entry.kind == NodeKind::kMap)
      throw InputError("expected a list, with a dash before each case");
    for (const YamlNode& item : entry.children)
      settings_.attempt(place_of(item), [&] { request_.cases.push_back(settings_in(item)); });
  }

  GivenSettings values_of(const std::string& key, const YamlNode& node) const {
    if (node.kind == NodeKind::kMap) throw InputError("expected a list, got a section");
    return values_in(key, node.kind == NodeKind::kList ? node : parse_list(node.text),
                     place_of(node));
  }

  GivenSettings settings_in(const YamlNode& section) {
    GivenSettings settings;
    for_each_key(section, "", [&](const std::string& key, const YamlNode& value) {
      settings.push_back({key, value_text(value), place_of(value)});
    });
    return settings;
  }

  /// Keys may be dotted, or stand in their sections.
  void for_each_key(const YamlNode& section, const std::string& prefix, const Visit& visit) {
    if (section.kind == NodeKind::kText || section.kind == NodeKind::kList)
      throw InputError("expected `key: value` lines, with a space after each colon");
    for (const YamlNode& entry : section.children) {
      const std::string key = prefix + entry.key;
      if (entry.kind == NodeKind::kMap) {
        for_each_key(entry, key + ".", visit);
      } else {
        settings_.attempt(place_of(entry),
                          [&] { in_context(printable(key), [&] { visit(key, entry); }); });
      }
    }
  }

  std::string file_name_;
  SweepRequest request_;
  Settings settings_;
};

}  // namespace

GivenSetting parse_setting(std::string_view text, const std::string& place) {
  const Assignment assignment = in_context(place, [&] { return split_assignment(text); });
  return {assignment.key, std::string(assignment.value), place};
}

GivenSettings parse_varied(std::string_view text, const std::string& place) {
  const GivenSetting all = parse_setting(text, place);
  return in_context(fmt::format("{}: {}", place, printable(all.key)),
                    [&] { return values_in(all.key, parse_list(all.value), place); });
}

bool is_sweep_file(std::string_view bytes, const std::string& file_name) {
  const SweepFileReader reader(file_name);
  return std::ranges::any_of(parse_yaml(bytes, file_name).children,
                             [&](const YamlNode& entry) { return reader.knows(entry); });
}

SweepRequest parse_sweep_file(std::string_view bytes, const std::string& file_name) {
  const YamlNode root = parse_yaml(bytes, file_name);
  if (root.kind != NodeKind::kMap)
    throw InputError("{}:{}: expected `key: value` lines", file_name, std::max(root.line, 1));
  return SweepFileReader(file_name).read(root);
}

void override_with(SweepRequest& request, const GivenSettings& set,
                   const std::vector<GivenSettings>& vary) {
  GivenSettings winners = set;
  for (const GivenSettings& values : vary) winners.push_back(values.at(0));
  // As in a config, naming one limit drops the other.
  const auto loses = [&](const GivenSetting& old) {
    return std::ranges::any_of(winners, [&](const GivenSetting& winner) {
      return winner.key == old.key ||
             (winner.key.starts_with("stop.") && old.key.starts_with("stop.") &&
              lower(winner.value) != "none");
    });
  };
  std::erase_if(request.set, loses);
  std::erase_if(request.vary, [&](const GivenSettings& values) {
    return std::ranges::count(winners, values.at(0).key, &GivenSetting::key) > 0;
  });
  request.set.insert(request.set.end(), set.begin(), set.end());
  request.vary.insert(request.vary.end(), vary.begin(), vary.end());
}

}  // namespace kalaha
