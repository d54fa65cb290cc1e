#include "support/config/settings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "support/config/yaml_tree.h"
#include "support/text.h"

namespace kalaha {
namespace {

/// Where a message says that an assignment came from.
constexpr const char* kOverride = "override";

std::string section_of(const std::string& name) {
  const size_t dot = name.find('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::string leaf_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string meaning_of(const Key& key) {
  return key.read.words.empty() ? key.help
                                : fmt::format("{} It counts only {}.", key.help, key.read.words);
}

std::vector<std::string> items_in(const YamlNode& list, const Field& field) {
  std::vector<std::string> items;
  bool was_bare = false;
  for (const YamlNode& item : list.children) {
    if (item.kind != YamlNode::Kind::kText) {
      throw InputError("item {} must be plain text, with no space after a colon", items.size() + 1);
    }
    if (std::exchange(was_bare, item.is_bare) && item.is_bare && field.continues != nullptr &&
        field.continues(items.back(), item.text)) {
      items.back() += "," + item.text;
    } else {
      items.push_back(item.text);
    }
  }
  return items;
}

/// On a command line, a list may lack its brackets.
void set_from_text(const Key& key, std::string_view text) {
  if (!key.field.is_list) return key.field.set({std::string(text)});
  const std::string yaml = text.starts_with('[') ? std::string(text) : fmt::format("[{}]", text);
  key.field.set(items_in(parse_yaml(yaml, "the list"), key.field));
}

}  // namespace

/// One pass over one file or one list of assignments.
class Settings::Reader {
 public:
  Reader(Settings& settings, std::string file_name)
      : settings_(settings), file_name_(std::move(file_name)) {}

  std::set<std::string> given;

  void read_map(const YamlNode& map, const std::string& prefix) {
    for (const YamlNode& entry : map.children) {
      place_ = fmt::format("{}:{}", file_name_, entry.line);
      settings_.attempt(std::string(place_), [&] { read_entry(entry, prefix + entry.key); });
    }
  }

  const Key& read_assignment(const Assignment& assignment) {
    const Key& key = find(assignment.key);
    set(key, [&] { set_from_text(key, assignment.value); });
    return key;
  }

 private:
  bool any_key(const std::function<bool(const Key&)>& test) const {
    return std::any_of(settings_.keys_.begin(), settings_.keys_.end(), test);
  }

  const Key& find(const std::string& name) const {
    std::vector<std::string> known;
    for (const Key& key : settings_.keys_) {
      if (key.name == name) return key;
      known.push_back(key.name);
      if (!section_of(key.name).empty()) known.push_back(section_of(key.name));
    }
    for (const Key& key : settings_.keys_) {
      if (section_of(key.name) == name || leaf_of(key.name) == leaf_of(name)) known = {key.name};
    }
    const bool unspaced = name.find(':') != std::string::npos;
    throw InputError("unknown key {}; {}", quote(name),
                     unspaced ? "a colon needs a space after it"
                              : fmt::format("the nearest is {}", nearest(name, known)));
  }

  void set(const Key& key, const std::function<void()>& action) {
    given.insert(key.name);
    settings_.places_[key.name] = place_;
    try {
      action();
    } catch (const InputError& error) {
      throw InputError("{}: {}", key.name, error.what());
    }
  }

  void read_entry(const YamlNode& entry, const std::string& name) {
    const auto [first, fresh] = lines_.emplace(name, entry.line);
    if (!fresh) {
      throw InputError("{} is given twice, on line {} and line {}", quote(name), first->second,
                       entry.line);
    }
    if (!name.empty() && any_key([&](const Key& key) { return section_of(key.name) == name; })) {
      if (entry.kind == YamlNode::Kind::kText || entry.kind == YamlNode::Kind::kList) {
        throw InputError("{} is a section: expected `key: value` lines under it", name);
      }
      return read_map(entry, name + ".");
    }
    if (entry.is_template && !any_key([&](const Key& key) { return key.name == name; })) return;
    const Key& key = find(name);
    set(key, [&] { key.field.set(items_of(entry, key.field)); });
  }

  static std::vector<std::string> items_of(const YamlNode& entry, const Field& field) {
    if (entry.kind == YamlNode::Kind::kText ||
        (entry.kind == YamlNode::Kind::kEmpty && !field.is_list)) {
      return {std::string(trim(entry.text))};
    }
    if (entry.kind == YamlNode::Kind::kMap || !field.is_list) {
      throw InputError("expected {}, got a {}", field.expects,
                       entry.kind == YamlNode::Kind::kMap ? "section" : "list");
    }
    return items_in(entry, field);
  }

  Settings& settings_;
  std::string file_name_;
  std::string place_ = kOverride;
  std::map<std::string, int> lines_;
};

void Settings::set_defaults() {
  for (const Key& key : keys_) set_from_text(key, key.fallback);
}

std::set<std::string> Settings::read_yaml(std::string_view bytes, const std::string& file_name) {
  const YamlNode root = parse_yaml(bytes, file_name);
  if (root.kind == YamlNode::Kind::kText || root.kind == YamlNode::Kind::kList) {
    throw InputError("{}:{}: expected `key: value` lines", file_name, root.line);
  }
  Reader reader(*this, file_name);
  reader.read_map(root, "");
  return reader.given;
}

std::set<std::string> Settings::assign(const std::vector<std::string>& assignments) {
  Reader reader(*this, "");
  for (const std::string& text : assignments)
    attempt(kOverride, [&] { reader.read_assignment(split_assignment(text)); });
  return reader.given;
}

std::string Settings::set_one(const std::string& name, const std::string& value) {
  return Reader(*this, "").read_assignment({name, value}).field.get();
}

void Settings::check(const std::string& name, const std::function<void()>& test) {
  attempt(places_.contains(name) ? fmt::format("{}: {}", places_[name], name) : name, test);
}

void Settings::attempt(const std::string& place, const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    mistakes_.push_back(fmt::format("{}: {}", place, error.what()));
  }
}

void Settings::finish() const {
  if (!mistakes_.empty()) throw InputError("{}", join(mistakes_, "\n"));
}

std::string Settings::to_yaml(bool with_comments) const {
  std::string yaml;
  std::string open_section;
  for (const Key& key : keys_) {
    const std::string section = section_of(key.name);
    const std::string_view indent = section.empty() ? "" : "  ";
    if (with_comments && !yaml.empty() && (section != open_section || section.empty()))
      yaml += "\n";
    if (!section.empty() && section != open_section) yaml += section + ":\n";
    open_section = section;
    if (with_comments)
      yaml += fmt::format("{0}# {1}\n{0}# ({2})\n", indent, meaning_of(key), key.field.expects);
    yaml += fmt::format("{}{}: {}\n", indent, leaf_of(key.name), key.field.get());
  }
  return yaml;
}

std::string Settings::to_markdown() const {
  std::string table = "| key | default | values | meaning |\n|---|---|---|---|\n";
  for (const Key& key : keys_) {
    table += fmt::format("| `{}`{} | `{}` | {} | {} |\n", key.name, key.fixed ? " (fixed)" : "",
                         key.fallback, key.field.expects, meaning_of(key));
  }
  return table;
}

}  // namespace kalaha
