#include "agents/search/searches.h"

#include "agents/search/tree.h"
#include "agents/search/tuned/tuned.h"
#include "models/inference/prediction_cache.h"
#include "support/text.h"

// A line for each search: its name, and the function in its file that makes it.
#define KALAHA_SEARCHES(SEARCH) \
  SEARCH("tuned", make_tuned)   \
  SEARCH("gumbel", make_gumbel) \
  SEARCH("puct", make_puct)     \
  SEARCH("one-ply", make_one_ply)

#define KALAHA_DECLARE(name, maker) std::unique_ptr<Search> maker(const SearchParts& parts);
#define KALAHA_NAME(name, maker) name,
#define KALAHA_MAKER(name, maker) maker,

namespace kalaha {

KALAHA_SEARCHES(KALAHA_DECLARE)

std::vector<std::string> search_names() { return {KALAHA_SEARCHES(KALAHA_NAME)}; }

std::unique_ptr<Search> make_search(SearchParts parts) {
  constexpr std::array kMakers = {KALAHA_SEARCHES(KALAHA_MAKER)};
  parts.network = with_cache(parts.network);
  return kMakers[parse_choice(parts.settings.name, search_names())](parts);
}

unsigned parse_departures(std::string_view text) {
  unsigned without = 0;
  for (const std::string_view name : split(text, "+"))
    without |= 1U << parse_choice(name, departure_names());
  return without;
}

size_t tree_bytes(const SearchSettings& settings) {
  const bool packed = settings.name == "tuned" && settings.without == 0;
  return (packed ? kTunedNodeBytes : sizeof(Node)) * size_t(settings.simulations + 1);
}

}  // namespace kalaha
