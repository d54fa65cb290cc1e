#include "agents/search/puct.h"

#include "agents/search/searches.h"

namespace kalaha {

std::unique_ptr<Search> make_puct(const SearchParts& parts) {
  return std::make_unique<TreeSearch<Puct>>(parts);
}

std::vector<Key> puct_keys(SearchSettings& s, SearchUse use) {
  std::vector<Key> keys = {simulations_key(s, use),
                           {"c_puct", "", real_field(s.c_puct, 0, kLargestSearchConstant),
                            "The weight of the prior beside the values."}};
  if (use == SearchUse::kPlay) return keys;
  const Condition with_noise = {"if dirichlet_share is above 0",
                                [&s] { return s.dirichlet_share > 0; }};
  keys.push_back({"dirichlet_alpha", "", real_field(s.dirichlet_alpha, 0.03, 100),
                  "The smaller it is, the more the root's noise favours one move.", false,
                  with_noise});
  keys.push_back({"dirichlet_share", "", real_field(s.dirichlet_share, 0, 1),
                  "The share of the root's prior that is noise."});
  keys.push_back(
      {"temperature_moves", "", integer_field(s.temperature_moves, 0, 1000),
       "A game's first moves are drawn by their visits. Later ones are the most visited."});
  return keys;
}

}  // namespace kalaha
