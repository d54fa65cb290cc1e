#include "agents/search/searches.h"

#include <algorithm>

#include "agents/search/tree.h"
#include "agents/search/tuned/tuned.h"
#include "support/mapped.h"
#include "support/text/text.h"

// A line for each search: its name, the function in its file that makes it, and if it has one, the
// function that declares its keys.
#define KALAHA_SEARCHES(SEARCH)              \
  SEARCH("tuned", make_tuned, tuned_keys)    \
  SEARCH("gumbel", make_gumbel, gumbel_keys) \
  SEARCH("puct", make_puct, puct_keys)       \
  SEARCH("one-ply", make_one_ply, one_ply_keys)

#define KALAHA_DECLARE(name, maker, ...) \
  MakeSearch maker;                      \
  __VA_OPT__(DeclareKeys __VA_ARGS__;)
#define KALAHA_ENTRY(name, maker, ...) SearchEntry{name, maker, __VA_ARGS__},

namespace kalaha {

using MakeSearch = std::unique_ptr<Search>(const SearchParts&);
using DeclareKeys = std::vector<Key>(SearchSettings&, SearchUse);

KALAHA_SEARCHES(KALAHA_DECLARE)

struct SearchEntry {
  const char* name;
  MakeSearch* make;
  DeclareKeys* keys = nullptr;
};
constexpr std::array kSearches = {KALAHA_SEARCHES(KALAHA_ENTRY)};

std::vector<std::string> search_names() {
  return mapped(kSearches, [](const SearchEntry& search) { return std::string(search.name); });
}

std::unique_ptr<Search> make_search(const SearchParts& parts) {
  return kSearches[parse_choice(parts.settings.name, search_names())].make(parts);
}

std::vector<Key> search_keys(SearchSettings& settings, SearchUse use) {
  std::vector<Alternative> searches;
  std::vector<Key> any;  // A search that declares no keys may read any.
  for (const SearchEntry& search : kSearches) {
    if (search.keys == nullptr) continue;
    for (Key key :
         searches.emplace_back(Alternative{search.name, search.keys(settings, use)}).keys) {
      key.read = {};
      if (std::ranges::count(any, key.name, &Key::name) == 0) any.push_back(key);
    }
  }
  for (const SearchEntry& search : kSearches) {
    if (search.keys == nullptr) searches.push_back({search.name, any});
  }
  std::vector<Key> keys = keys_of_all(searches, "the search", settings.name);
  keys.insert(keys.begin(), {"search", "", choice_field(settings.name, search_names()),
                             "The search that self-play uses."});
  return keys;
}

Key simulations_key(SearchSettings& settings, SearchUse use) {
  int& count = settings.simulations;
  if (use == SearchUse::kPlay) return {"simulations", "", integer_field(count, 0, kMaxSimulations)};
  return {"simulations", "12", integer_field(count, 1, 100'000), "Simulations a move."};
}

size_t tree_bytes(const SearchSettings& settings) {
  const bool packed = settings.name == "tuned" && settings.without == 0;
  return (packed ? kTunedNodeBytes : sizeof(Node)) * size_t(settings.simulations + 1);
}

}  // namespace kalaha
