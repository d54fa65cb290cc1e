// A key, declared once: its name, type, range, default and meaning, and the variable that it sets.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/text/numbers.h"

namespace kalaha {

struct YamlNode;

/// A type with its range, tied to the variable that holds the value.
struct Field {
  using Items = std::vector<std::string>;  ///< Just one, unless the field is a list.

  std::string expects;
  std::function<void(const Items&)> set;  ///< Throws InputError for a bad value.
  std::function<Items()> get;
  bool is_list = false;
  /// In place of `set`, for a value with a structure of its own.
  std::function<void(const YamlNode&)> read_node = nullptr;
};

/// When a key has any effect.
struct Condition {
  std::string words;  ///< Such as "with the search puct". Empty for always.
  std::function<bool()> holds = [] { return true; };
};

struct Key {
  std::string name;      ///< `key` or `section.key`.
  std::string fallback;  ///< The default. Left empty, the variable keeps the value that it has.
  Field field;
  std::string help = {};
  bool fixed = false;  ///< May not change once work has begun.
  Condition read = {};
};

/// One of the things that a key chooses between, such as a search, with the keys that it reads.
struct Alternative {
  std::string name;
  std::vector<Key> keys;
};

/// The keys of all alternatives, each once. One counts only while `chosen` names an alternative
/// that has it. `choice` is the words for what is chosen, such as "the search".
std::vector<Key> keys_of_all(const std::vector<Alternative>& alternatives,
                             const std::string& choice, const std::string& chosen);

/// A field of any type: `set` parses one value, and `get` spells it.
Field scalar_field(std::string expects, std::function<void(std::string_view)> set,
                   std::function<std::string()> get);

template <class Number>
Field integer_field(Number& value, int64_t low, int64_t high) {
  return scalar_field(
      high == INT64_MAX ? fmt::format("integer, {} or more", low)
                        : fmt::format("integer, {} to {}", with_commas(low), with_commas(high)),
      [&value, low, high](std::string_view text) {
        value = Number(parse_integer(text, low, high));
      },
      [&value] { return fmt::to_string(value); });
}

Field real_field(double& value, double low, double high);
Field duration_field(double& seconds);
Field text_field(std::string& value, std::string expects);
Field list_field(std::vector<std::string>& values, std::string expects);
Field choice_field(const std::vector<std::string>& names, std::function<void(size_t)> set,
                   std::function<size_t()> get);

Field choice_field(std::string& name, const std::vector<std::string>& names);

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

}  // namespace kalaha
