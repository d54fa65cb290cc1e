// The searches by name.
#pragma once

#include "agents/search/search.h"

namespace kalaha {

constexpr int kMaxSimulations = 1'000'000;
constexpr double kLargestSearchConstant = 10'000;

/// As users give them. The first is the default.
std::vector<std::string> search_names();

/// The search that the settings name, with a cache of its own in front of the network. It keeps
/// nothing else from one call to the next. Throws InputError for an unknown name.
std::unique_ptr<Search> make_search(SearchParts parts);

/// `SearchSettings::without`, from such as `flat+proofs`.
unsigned parse_departures(std::string_view text);

/// Bytes that the tree of one root can take.
size_t tree_bytes(const SearchSettings& settings);

}  // namespace kalaha
