#include "support/formats/checksum.h"

#include <array>
#include <cstring>

#ifdef __SSE4_2__
#include <nmmintrin.h>
#elif defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#endif

namespace kalaha {
namespace {

constexpr std::array<uint32_t, 256> kRemainders = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0x82f63b78 : 0);
    table[byte] = crc;
  }
  return table;
}();

uint32_t add_byte(uint32_t crc, uint8_t byte) {
  return (crc >> 8) ^ kRemainders[(crc ^ byte) & 255];
}

uint32_t add_word(uint32_t crc, uint64_t word) {
#ifdef __SSE4_2__
  return static_cast<uint32_t>(_mm_crc32_u64(crc, word));
#elif defined(__ARM_FEATURE_CRC32)
  return __crc32cd(crc, word);
#else
  for (int shift = 0; shift < 64; shift += 8) crc = add_byte(crc, uint8_t(word >> shift));
  return crc;
#endif
}

}  // namespace

uint32_t crc32c(std::string_view bytes, uint32_t before) {
  uint32_t crc = ~before;
  size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], 8);
    crc = add_word(crc, word);
  }
  for (; at < bytes.size(); ++at) crc = add_byte(crc, static_cast<uint8_t>(bytes[at]));
  return ~crc;
}

}  // namespace kalaha
