#include "training/experiments/sweep_request.h"

#include <algorithm>
#include <functional>
#include <map>

#include "support/config/yaml_tree.h"
#include "support/machine.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

using NodeKind = YamlNode::Kind;

std::vector<std::string> sweep_keys() {
  return {"configs", "seeds", "set", "vary", "cases", "jobs", "out"};
}

/// As an override spells it.
std::string value_text(const YamlNode& node) {
  if (node.kind == NodeKind::kMap) throw InputError("expected a value, got a section");
  if (node.kind != NodeKind::kList) return std::string(trim(node.text));
  std::vector<std::string> items;
  for (const YamlNode& item : node.children) {
    if (item.kind != NodeKind::kText) throw InputError("a list's items must be plain text");
    items.push_back(item.is_bare ? item.text : yaml_scalar(item.text));
  }
  return fmt::format("[{}]", join(items, ", "));
}

/// `capture=both,leftovers=owner` is one value, though it has a comma. `capture=both,capture=none`
/// is two.
bool continues_switches(const std::string& before, const YamlNode& item) {
  const size_t equals = item.text.find('=');
  return item.is_bare && equals != std::string::npos && before.find('=') != std::string::npos &&
         before.find(item.text.substr(0, equals + 1)) == std::string::npos;
}

/// As in `0,05` or `10,000`, which would otherwise be read as two numbers.
bool continues_number(const std::string& before, const YamlNode& item) {
  return item.is_bare && !before.empty() && is_digit(before.back()) && item.text.size() > 1 &&
         item.text[0] == '0' && is_digit(item.text[1]);
}

GivenSettings values_in(const std::string& key, const YamlNode& list, const std::string& place) {
  GivenSettings values;
  bool was_bare = false;
  for (const YamlNode& item : list.children) {
    if (item.kind == NodeKind::kEmpty) throw InputError("value {} is empty", values.size() + 1);
    if (was_bare && !key.empty() && continues_number(values.back().value, item)) {
      throw InputError("{} is two values here; write a number as 0.05 or 10000",
                       quote(values.back().value + "," + item.text));
    }
    if (std::exchange(was_bare, item.is_bare) && key == "game.rules" &&
        continues_switches(values.back().value, item)) {
      values.back().value += "," + item.text;
    } else {
      values.push_back({key, value_text(item), place});
    }
  }
  if (values.empty()) throw InputError("it has no values");
  return values;
}

/// A list that was typed with or without its brackets.
YamlNode as_list(std::string_view text) {
  const YamlNode list = parse_yaml(fmt::format("[{}]", text), "the list");
  const bool had_brackets = list.children.size() == 1 && list.children[0].children.size() > 1 &&
                            list.children[0].kind == NodeKind::kList;
  return had_brackets ? list.children[0] : list;
}

class SweepFileReader {
 public:
  explicit SweepFileReader(std::string file_name) : file_name_(std::move(file_name)) {}

  SweepRequest read(const YamlNode& root) {
    std::map<std::string, int> lines;
    for (const YamlNode& entry : root.children) {
      const std::string key = entry.key == "config" ? "configs" : entry.key;
      attempt(entry, [&] {
        if (const auto [first, fresh] = lines.emplace(key, entry.line); !fresh)
          throw InputError("{} is given twice, on line {} and line {}", quote(key), first->second,
                           entry.line);
        read_entry(key, entry);
      });
    }
    if (!mistakes_.empty()) throw InputError("{}", join(mistakes_, "\n"));
    return request_;
  }

 private:
  using Visit = std::function<void(const std::string& key, const YamlNode& value)>;

  std::string place_of(const YamlNode& node) const {
    return fmt::format("{}:{}", file_name_, node.line);
  }

  void attempt(const YamlNode& node, const std::function<void()>& action) {
    try {
      action();
    } catch (const InputError& error) {
      mistakes_.push_back(fmt::format("{}: {}", place_of(node), error.what()));
    }
  }

  void read_entry(const std::string& key, const YamlNode& entry) {
    if (std::ranges::count(sweep_keys(), key) == 0) {
      if (entry.is_template) return;
      throw InputError("unknown key {}; a sweep has {}, and a config's keys go under set or vary",
                       quote(key), join(sweep_keys(), ", "));
    }
    in_context(key, [&] {
      if (key == "configs") read_configs(entry);
      if (key == "seeds") request_.seeds = parse_int(count_text(entry), 1, kMostSweepRuns);
      if (key == "jobs" && lower(count_text(entry)) != "auto")
        request_.jobs = parse_int(count_text(entry), 1, kMaxThreads);
      if (key == "out") request_.out = value_text(entry);
      if (key == "set") request_.set = settings_in(entry);
      if (key == "vary") read_varied(entry);
      if (key == "cases") read_cases(entry);
    });
  }

  static std::string count_text(const YamlNode& entry) {
    if (entry.kind == NodeKind::kList) throw InputError("expected how many, got a list");
    return value_text(entry);
  }

  void read_configs(const YamlNode& entry) {
    const bool is_one = entry.kind == NodeKind::kText && entry.text.find(',') == std::string::npos;
    if (is_one) return request_.configs.push_back(value_text(entry));
    for (const GivenSetting& name : values_of("", entry)) request_.configs.push_back(name.value);
  }

  void read_varied(const YamlNode& entry) {
    for_each_key(entry, "", [&](const std::string& key, const YamlNode& values) {
      request_.vary.push_back(values_of(key, values));
    });
  }

  void read_cases(const YamlNode& entry) {
    if (entry.kind == NodeKind::kText || entry.kind == NodeKind::kMap)
      throw InputError("expected a list, with a dash before each case");
    for (const YamlNode& item : entry.children)
      attempt(item, [&] { request_.cases.push_back(settings_in(item)); });
  }

  GivenSettings values_of(const std::string& key, const YamlNode& node) const {
    if (node.kind == NodeKind::kMap) throw InputError("expected a list, got a section");
    return values_in(key, node.kind == NodeKind::kList ? node : as_list(node.text), place_of(node));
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
        attempt(entry, [&] { in_context(printable(key), [&] { visit(key, entry); }); });
      }
    }
  }

  std::string file_name_;
  SweepRequest request_;
  std::vector<std::string> mistakes_;
};

}  // namespace

GivenSetting parse_setting(std::string_view text, const std::string& place) {
  const Assignment assignment = in_context(place, [&] { return split_assignment(text); });
  return {assignment.key, std::string(assignment.value), place};
}

GivenSettings parse_varied(std::string_view text, const std::string& place) {
  const GivenSetting all = parse_setting(text, place);
  return in_context(fmt::format("{}: {}", place, printable(all.key)),
                    [&] { return values_in(all.key, as_list(all.value), place); });
}

bool is_sweep_file(std::string_view bytes, const std::string& file_name) {
  return std::ranges::any_of(parse_yaml(bytes, file_name).children, [](const YamlNode& entry) {
    return std::ranges::count(sweep_keys(), entry.key == "config" ? "configs" : entry.key) > 0;
  });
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
