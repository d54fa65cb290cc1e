#include "agents/search/gumbel.h"

#include "agents/search/searches.h"

namespace kalaha {

std::unique_ptr<Search> make_gumbel(const SearchParts& parts) {
  return std::make_unique<TreeSearch<Gumbel>>(parts);
}

std::vector<Key> gumbel_keys(SearchSettings& s, SearchUse use) {
  std::vector<Key> keys = {
      simulations_key(s, use),
      {"c_visit", "", real_field(s.c_visit, 0, kLargestSearchConstant),
       "sigma(q) is (c_visit + the most visits) * c_scale * q."},
      {"c_scale", "", real_field(s.c_scale, 0, kLargestSearchConstant), "See c_visit."}};
  if (use == SearchUse::kPlay) return keys;
  keys.push_back({"considered_moves", "6", integer_field(s.considered_moves, 2, kMaxPits),
                  "How many of the root's moves enter sequential halving."});
  return keys;
}

}  // namespace kalaha
