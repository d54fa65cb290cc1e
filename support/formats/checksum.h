// CRC-32C, which guards every binary file that the program writes.
#pragma once

#include <cstdint>
#include <string_view>

namespace kalaha {

/// Pass the result for the earlier parts as `before` to sum data that comes in pieces.
uint32_t crc32c(std::string_view bytes, uint32_t before = 0);

}  // namespace kalaha
