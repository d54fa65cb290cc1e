// The part of Settings that reads and writes YAML.
#include <algorithm>

#include "support/config/settings.h"
#include "support/config/yaml_tree.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// Where a message says that an assignment came from.
constexpr const char* kOverride = "override";

std::string meaning_of(const Key& key) {
  return key.read.words.empty() ? key.help
                                : fmt::format("{} It counts only {}.", key.help, key.read.words);
}

Field::Items items_in(const YamlNode& value, const Field& field) {
  using enum YamlNode::Kind;
  if (value.kind == kText || (value.kind == kEmpty && !field.is_list))
    return {std::string(trim(value.text))};
  if (value.kind == kMap || !field.is_list)
    throw InputError("expected {}, got a {}", field.expects,
                     value.kind == kMap ? "section" : "list");
  Field::Items items;
  for (const YamlNode& item : value.children) {
    if (item.kind != kText)
      throw InputError("item {} must be plain text, with no space after a colon", items.size() + 1);
    items.push_back(item.text);
  }
  return items;
}

void set_from_text(const Field& field, std::string_view text) {
  field.set(field.is_list ? items_in(parse_list(text), field) : Field::Items{std::string(text)});
}

}  // namespace

/// One pass over one file.
class Settings::YamlReader {
 public:
  YamlReader(Settings& settings, std::string file_name)
      : settings_(settings), file_name_(std::move(file_name)) {}

  Names given;

  void read_map(const YamlNode& map, const std::string& prefix) {
    for (const YamlNode& entry : map.children) {
      const std::string place = fmt::format("{}:{}", file_name_, entry.line);
      settings_.mistakes_.attempt(place, [&] { read_entry(entry, prefix + entry.key, place); });
    }
  }

 private:
  void read_entry(const YamlNode& entry, const std::string& name, const std::string& place) {
    const auto [first, fresh] = lines_.emplace(name, entry.line);
    if (!fresh) {
      throw InputError("{} is given twice, on line {} and line {}", quote(name), first->second,
                       entry.line);
    }
    const auto is_in_it = [&](const Key& key) { return section_of(key.name) == name; };
    if (!name.empty() && std::ranges::any_of(settings_.keys_, is_in_it)) {
      if (entry.kind == YamlNode::Kind::kText || entry.kind == YamlNode::Kind::kList)
        throw InputError("{} is a section: expected `key: value` lines under it", name);
      return read_map(entry, name + ".");
    }
    if (entry.is_template && std::ranges::count(settings_.keys_, name, &Key::name) == 0) return;
    const Field& field = settings_.find(name).field;
    given.insert(name);
    settings_.places_[name] = place;
    in_context(name, [&] {
      field.read_node ? field.read_node(entry) : field.set(items_in(entry, field));
    });
  }

  Settings& settings_;
  std::string file_name_;
  std::map<std::string, int> lines_;
};

void Settings::set_defaults() {
  for (const Key& key : keys_) {
    if (!key.fallback.empty()) set_from_text(key.field, key.fallback);
  }
}

Settings::Names Settings::read_yaml(const YamlNode& root, const std::string& file_name) {
  if (root.kind == YamlNode::Kind::kText || root.kind == YamlNode::Kind::kList)
    throw InputError("{}:{}: expected `key: value` lines", file_name, root.line);
  YamlReader reader(*this, file_name);
  reader.read_map(root, "");
  return reader.given;
}

Settings::Names Settings::assign(const std::vector<std::string>& assignments) {
  Names given;
  for (const std::string& text : assignments) {
    mistakes_.attempt(kOverride, [&] {
      const Assignment assignment = split_assignment(text);
      given.insert(assignment.key);
      places_[assignment.key] = kOverride;
      set_one(assignment.key, assignment.value);
    });
  }
  return given;
}

std::string Settings::set_one(const std::string& name, std::string_view value) const {
  const Key& key = find(name);
  in_context(name, [&] { set_from_text(key.field, value); });
  return value_of(key);
}

std::string value_of(const Key& key) {
  Field::Items items = key.field.get();
  for (std::string& item : items) item = yaml_scalar(item);
  return key.field.is_list ? fmt::format("[{}]", join(items, ", ")) : items.at(0);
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
    yaml += fmt::format("{}{}: {}\n", indent, leaf_of(key.name), value_of(key));
  }
  return yaml;
}

std::string Settings::to_markdown() const {
  std::string table = "| key | default | values | meaning |\n|---|---|---|---|\n";
  for (const Key& key : keys_) {
    table += fmt::format("| `{}`{} | `{}` | {} | {} |\n", key.name, key.fixed ? " (fixed)" : "",
                         key.fallback.empty() ? value_of(key) : key.fallback, key.field.expects,
                         meaning_of(key));
  }
  return table;
}

}  // namespace kalaha
