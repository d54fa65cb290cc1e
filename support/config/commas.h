// A comma parts the items of a list, and also the settings within one item, as in
// `[minimax:3,name=x, greedy]`. The text alone tells them apart: a setting starts with `KEY=`.
#pragma once

#include <string_view>
#include <vector>

namespace kalaha {

/// Whether `piece`, which follows a comma, is one more setting of `item`. It is, if it starts with
/// `KEY=`, and `item` has settings already (after a `:` or with a `=`), but not this one.
bool is_further_setting(std::string_view item, std::string_view piece);

/// The settings in one item. Each lasts until the next `KEY=`, so its value may hold commas.
std::vector<std::string_view> split_settings(std::string_view item);

}  // namespace kalaha
