// Writes the wire format of Protocol Buffers, for schemas that no package ships for C++.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/system/files.h"

namespace kalaha {

class ProtoMessage {
 public:
  const std::string& bytes() const { return bytes_; }

  ProtoMessage& integer(int field, int64_t value) {
    tag(field, 0);
    varint(static_cast<uint64_t>(value));
    return *this;
  }
  ProtoMessage& float64(int field, double value) { return fixed(field, 1, value); }
  ProtoMessage& float32(int field, float value) { return fixed(field, 5, value); }
  ProtoMessage& text(int field, std::string_view value) {
    tag(field, 2);
    varint(value.size());
    bytes_ += value;
    return *this;
  }
  ProtoMessage& message(int field, const ProtoMessage& value) { return text(field, value.bytes()); }

 private:
  void tag(int field, int wire_type) { varint(static_cast<uint64_t>(field << 3 | wire_type)); }
  void varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }
  template <class Number>
  ProtoMessage& fixed(int field, int wire_type, Number value) {
    tag(field, wire_type);
    bytes_ += bytes_of(std::array{value});
    return *this;
  }

  std::string bytes_;
};

}  // namespace kalaha
