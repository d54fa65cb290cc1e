// Keys that are declared once. Reading and writing YAML, overrides and the reference follow.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/error.h"

namespace kalaha {

/// A type with its range, tied to the variable that holds the value.
struct Field {
  std::string expects;
  /// Gets one item unless `is_list`. Throws InputError for a bad value.
  std::function<void(const std::vector<std::string>&)> set;
  std::function<std::string()> get;  ///< As YAML.
  bool is_list = false;
  /// Whether an item without quotes is really the rest of the one before, cut off at a comma.
  bool (*continues)(const std::string& before, const std::string& item) = nullptr;
};

/// When a key has any effect.
struct Condition {
  std::string words;  ///< Such as "with selfplay.search: puct". Empty for always.
  std::function<bool()> holds = [] { return true; };
};

struct Key {
  std::string name;  ///< `key` or `section.key`.
  std::string fallback;
  Field field;
  std::string help;
  bool fixed = false;  ///< May not change once work has begun.
  Condition read = {};
};

/// A field of any type: `set` parses one value, and `get` spells it.
Field scalar_field(std::string expects, std::function<void(std::string_view)> set,
                   std::function<std::string()> get);
Field integer_field(int& value, int low, int high);
Field integer_field(int64_t& value, int64_t low, int64_t high);
Field real_field(double& value, double low, double high);
Field duration_field(double& seconds);
Field text_field(std::string& value, std::string expects);
Field list_field(std::vector<std::string>& values, std::string expects,
                 decltype(Field::continues) continues);
Field choice_field(const std::vector<std::string>& names, std::function<void(size_t)> set,
                   std::function<size_t()> get);

/// `names` are in the order of the enumeration.
template <class Enum>
Field choice_field(Enum& value, const std::vector<std::string>& names) {
  return choice_field(
      names, [&value](size_t index) { value = static_cast<Enum>(index); },
      [&value] { return static_cast<size_t>(value); });
}

/// Lets `field` take `word` too (`auto`, `none`), which stands for a variable that is 0 or empty.
Field or_word(const std::string& word, const Field& field, std::function<void()> clear,
              std::function<bool()> is_clear);

template <class T>
Field or_word(const std::string& word, T& value, const Field& field) {
  const auto clear = [&value] { value = T(); };
  return or_word(word, field, clear, [&value] { return value == T(); });
}

/// Applies files and assignments to keys, and gathers every mistake on the way.
class Settings {
 public:
  explicit Settings(std::vector<Key> keys) : keys_(std::move(keys)) {}

  const std::vector<Key>& keys() const { return keys_; }
  void set_defaults();

  // These return the names of the keys that they set.
  std::set<std::string> read_yaml(std::string_view bytes, const std::string& file_name);
  std::set<std::string> assign(const std::vector<std::string>& assignments);

  /// Throws InputError at once, and otherwise returns the value as YAML.
  std::string set_one(const std::string& name, const std::string& value);

  /// Runs a further test of the key `name`, and counts its InputError among the mistakes.
  void check(const std::string& name, const std::function<void()>& test);
  /// Throws one InputError with a line for each mistake so far, if there was any.
  void finish() const;

  std::string to_yaml(bool with_comments) const;
  std::string to_markdown() const;

 private:
  class Reader;

  void attempt(const std::string& place, const std::function<void()>& action);

  std::vector<Key> keys_;
  std::map<std::string, std::string> places_;  ///< Where each key was last set.
  std::vector<std::string> mistakes_;
};

}  // namespace kalaha
