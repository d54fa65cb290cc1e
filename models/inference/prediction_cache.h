// A network that remembers its recent predictions.
#pragma once

#include <memory>

#include "models/network.h"

namespace kalaha {

/// Only its high bits are good.
constexpr uint64_t quick_hash(Position key) {
  return key.own * 0x9e37'79b9'7f4a'7c15 + key.opponent * 0xc2b2'ae3d'27d4'eb4f;
}

/// A prediction depends on the position alone, so the cache changes nothing but the time. Unlike
/// other networks, the result is for one thread.
std::shared_ptr<const Network> with_cache(std::shared_ptr<const Network> network);

}  // namespace kalaha
