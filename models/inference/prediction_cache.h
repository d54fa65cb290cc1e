// A network that remembers its recent predictions.
#pragma once

#include <memory>

#include "models/network.h"

namespace kalaha {

/// A prediction depends on the position alone, so the cache changes nothing but the time. Unlike
/// other networks, the result is for one thread.
std::shared_ptr<const Network> with_cache(std::shared_ptr<const Network> network);

}  // namespace kalaha
