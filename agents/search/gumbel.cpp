#include "agents/search/gumbel.h"

namespace kalaha {

std::unique_ptr<Search> make_gumbel(const SearchParts& parts) {
  return std::make_unique<TreeSearch<Gumbel>>(parts);
}

}  // namespace kalaha
