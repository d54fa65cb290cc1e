// Sets keys from what users write: configs, sweeps, tournament files and agents' names.
#pragma once

#include <map>

#include "support/config/keys.h"
#include "support/config/mistakes.h"

namespace kalaha {

/// It gathers every mistake on the way, until `finish`.
class Settings {
 public:
  using Names = std::set<std::string>;

  /// `hint` is for someone who gives an unknown key, beside the nearest known one.
  explicit Settings(std::vector<Key> keys, std::string hint = "")
      : keys_(std::move(keys)), hint_(std::move(hint)) {}

  const std::vector<Key>& keys() const { return keys_; }
  /// Throws InputError for an unknown key.
  const Key& find(const std::string& name) const;

  /// Reads `KEY=VALUE,KEY=VALUE`, and returns the keys. A bare value at the start is for `first`,
  /// unless that is empty.
  Names read_inline(std::string_view text, const std::string& first);

  /// Counts the InputError of `test`, if it throws one, among the mistakes.
  void attempt(const std::string& place, const std::function<void()>& test) {
    mistakes_.attempt(place, test);
  }
  /// The same for a test of the key `name`, whose place is where that was set.
  void check(const std::string& name, const std::function<void()>& test);
  void finish() const { mistakes_.finish(); }

  // The rest is in settings_yaml.cpp, so that the library for playing needs no yaml-cpp.

  void set_defaults();
  // These return the keys that they set.
  Names read_yaml(const YamlNode& root, const std::string& file_name);
  Names assign(const std::vector<std::string>& assignments);
  /// Throws InputError at once, and otherwise returns the value as YAML.
  std::string set_one(const std::string& name, std::string_view value) const;

  std::string to_yaml(bool with_comments) const;
  std::string to_markdown() const;

 private:
  class YamlReader;

  std::vector<Key> keys_;
  std::string hint_;
  std::map<std::string, std::string> places_;  ///< Where each key was last set.
  Mistakes mistakes_;
};

/// The key's value, as YAML.
std::string value_of(const Key& key);

/// Empty for a key that stands in no section.
std::string section_of(const std::string& name);
std::string leaf_of(const std::string& name);

}  // namespace kalaha
