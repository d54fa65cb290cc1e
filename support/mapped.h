// `views::transform` into a vector, which the standard library has only from C++23.
#pragma once

#include <functional>
#include <vector>

namespace kalaha {

/// What `function`, which may be a pointer to a member, gives for each of the items.
template <class Items, class Function>
auto mapped(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace kalaha
