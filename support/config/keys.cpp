#include "support/config/keys.h"

#include <algorithm>
#include <map>

#include "support/text/text.h"

namespace kalaha {
using Items = Field::Items;

std::vector<Key> keys_of_all(const std::vector<Alternative>& alternatives,
                             const std::string& choice, const std::string& chosen) {
  std::vector<Key> all;
  std::map<std::string, Items> readers;
  for (const auto& [name, keys] : alternatives) {
    for (const Key& key : keys) {
      Items& named = readers[key.name];
      if (named.empty()) all.emplace_back(key).read.holds = [] { return false; };
      named.push_back(key.read.words.empty() ? name : fmt::format("{} ({})", name, key.read.words));
      Condition& read = std::ranges::find(all, key.name, &Key::name)->read;
      read = {fmt::format("with {} {}", choice, one_of(named)),
              [&chosen, reader = name, also = key.read.holds, others = read.holds] {
                return (chosen == reader && also()) || others();
              }};
    }
  }
  return all;
}

Field scalar_field(std::string expects, std::function<void(std::string_view)> set,
                   std::function<std::string()> get) {
  return {std::move(expects), [set = std::move(set)](const Items& items) { set(items.at(0)); },
          [get = std::move(get)] { return Items{get()}; }};
}

Field real_field(double& value, double low, double high) {
  return scalar_field(
      fmt::format("number, {} to {}", low, high),
      [&value, low, high](std::string_view text) { value = parse_real(text, low, high); },
      [&value] { return fmt::format("{}", value); });
}

Field duration_field(double& seconds) {
  return scalar_field(
      "time, such as 90s, 10m or 2h",
      [&seconds](std::string_view text) { seconds = parse_duration(text); },
      [&seconds] { return fmt::format("{}s", seconds); });
}

Field text_field(std::string& value, std::string expects) {
  const auto set = [&value, expects](std::string_view text) {
    if (text.empty() || printable(text) != text) {
      throw InputError("expected {}, got {}", expects, quote(text));
    }
    value = text;
  };
  return scalar_field(std::move(expects), set, [&value] { return value; });
}

Field list_field(Items& values, std::string expects) {
  const auto set = [&values](const Items& items) {
    for (const std::string& item : items) {
      if (item.empty() || printable(item) != item) throw InputError("bad item {}", quote(item));
    }
    values = items.size() == 1 && lower(items[0]) == "none" ? Items() : items;
  };
  return {std::move(expects), set, [&values] { return values; }, true};
}

Field choice_field(const Items& names, std::function<void(size_t)> set,
                   std::function<size_t()> get) {
  return scalar_field(
      join(names, ", "),
      [names, set = std::move(set)](std::string_view text) { set(parse_choice(text, names)); },
      [names, get = std::move(get)] { return names.at(get()); });
}

Field choice_field(std::string& name, const Items& names) {
  return choice_field(
      names, [&name, names](size_t index) { name = names[index]; },
      [&name, names] { return parse_choice(name, names); });
}

Field or_word(const std::string& word, const Field& field, std::function<void()> clear,
              std::function<bool()> is_clear) {
  const auto set = [word, field, clear = std::move(clear)](const Items& items) {
    if (items.at(0).empty() || lower(items[0]) == word) return clear();
    try {
      field.set(items);
    } catch (const InputError& error) {
      throw InputError("{}; {} is allowed too", error.what(), word);
    }
  };
  return {fmt::format("{}, or {}", field.expects, word), set,
          [word, field, is_clear = std::move(is_clear)] {
            return is_clear() ? Items{word} : field.get();
          }};
}

}  // namespace kalaha
