// YAML read with limits and line numbers: aliases expanded, merges applied, duplicates kept.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kalaha {

constexpr size_t kMaxYamlBytes = size_t{256} << 10;
constexpr int kMaxYamlDepth = 16;
constexpr size_t kMaxYamlValues = 10'000;  ///< After aliases are expanded.

struct YamlNode {
  enum class Kind : uint8_t { kEmpty, kText, kList, kMap };

  Kind kind = Kind::kEmpty;
  std::string key;  ///< If the parent is a map.
  std::string text;
  std::vector<YamlNode> children;
  int line = 0;                ///< Of the key if there is one, counted from 1.
  bool is_bare = false;        ///< Text in brackets or braces, with no quotes, which a comma ends.
  bool follows_comma = false;  ///< At once, with no space in between.
  bool is_template = false;    ///< An alias refers to this node or to something in it.
};

/// Throws InputError, starting `name:line:`, for bad syntax and for input past the limits.
YamlNode parse_yaml(std::string_view bytes, std::string_view name);

/// The items of a list that was typed on a command line, with its brackets or without.
YamlNode parse_list(std::string_view text);

/// `text` as a YAML scalar that reads back as the same text.
std::string yaml_scalar(const std::string& text);

}  // namespace kalaha
