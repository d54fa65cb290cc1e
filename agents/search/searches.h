// The searches by name, and the keys that they declare.
#pragma once

#include "agents/search/search.h"
#include "support/config/keys.h"

namespace kalaha {

constexpr int kMaxSimulations = 1'000'000;
constexpr double kLargestSearchConstant = 10'000;

/// As users give them. The first is the default.
std::vector<std::string> search_names();

/// The search that the settings name. Throws InputError for an unknown name.
std::unique_ptr<Search> make_search(const SearchParts& parts);

/// Some keys only decide how self-play explores, so an agent does not have them.
enum class SearchUse : uint8_t { kPlay, kSelfPlay };

/// The key `search`, and then those of all searches, each of which counts only with its readers.
std::vector<Key> search_keys(SearchSettings& settings, SearchUse use);
/// For a search that has a tree, to declare among its own keys.
Key simulations_key(SearchSettings& settings, SearchUse use);

/// Bytes that the tree of one root can take.
size_t tree_bytes(const SearchSettings& settings);

}  // namespace kalaha
