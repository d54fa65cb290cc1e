#include "agents/search/puct.h"

namespace kalaha {

std::unique_ptr<Search> make_puct(const SearchParts& parts) {
  return std::make_unique<TreeSearch<Puct>>(parts);
}

}  // namespace kalaha
