// NumPy arrays, and positions as their rows.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <numeric>

#include "env/notation.h"
#include "support/text/numbers.h"

namespace kalaha::python {

namespace nb = nanobind;

/// The caller's memory, only read.
template <class T, size_t kDimensions>
using Given = nb::ndarray<const T, nb::numpy, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;

template <class T>
using Array = nb::ndarray<T, nb::numpy>;

template <class T>
std::span<const T> span_of(const Given<T, 1>& array) {
  return {array.data(), array.size()};
}

/// Still to be filled. NumPy owns it, so whoever keeps one never sees it change.
template <class T>
Array<T> new_array(std::initializer_list<size_t> shape) {
  auto* items = new T[std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies())];
  const nb::capsule owner(items, [](void* memory) noexcept { delete[] static_cast<T*>(memory); });
  return {items, shape, owner};
}

/// An array of `value_of` each item.
template <class T, class Items, class Function>
Array<T> array_of(const Items& items, Function value_of) {
  Array<T> array = new_array<T>({items.size()});
  std::ranges::transform(items, array.data(), value_of);
  return array;
}

inline Array<float> copy_of(const std::vector<float>& numbers) {
  return array_of<float>(numbers, std::identity());
}

/// An array of [items, pits], of `value_of` each item and pit.
template <class T, class Items, class Function>
Array<T> array_by_pit(const Rules& rules, const Items& items, Function value_of) {
  Array<T> array = new_array<T>({items.size(), size_t(rules.pits())});
  T* out = array.data();
  for (const auto& item : items) {
    for (int pit = 0; pit < rules.pits(); ++pit) *out++ = value_of(item, pit);
  }
  return array;
}

inline Array<bool> legal_moves_in(const Rules& rules, std::span<const Position> positions) {
  return array_by_pit<bool>(rules, positions,
                            [](Position position, int pit) { return is_legal(position, pit); });
}

inline Array<uint8_t> array_of(const Rules& rules, Position position) {
  Array<uint8_t> array = new_array<uint8_t>({size_t(places_of(rules))});
  write_numbers(rules, position, array.data());
  return array;
}

inline Array<uint8_t> rows_of(const Rules& rules, std::span<const Position> positions) {
  Array<uint8_t> array = new_array<uint8_t>({positions.size(), size_t(places_of(rules))});
  uint8_t* out = array.data();
  for (const Position position : positions) out = write_numbers(rules, position, out);
  return array;
}

enum class Finished : uint8_t { kAllowed, kRefused };

/// Of several rows, an error names the one at fault.
template <class Work>
void for_each_row(size_t rows, Work work) {
  for (size_t row = 0; row < rows; ++row) {
    try {
      work(row);
    } catch (const InputError& error) {
      if (rows == 1) throw;
      throw InputError("row {}: {}", row, error.what());
    }
  }
}

inline std::vector<Position> positions_in(const Rules& rules, const Given<int64_t, 2>& rows,
                                          Finished finished = Finished::kAllowed) {
  const size_t length = rows.shape(1);
  check_position_length(rules, int64_t(length));
  std::vector<Position> positions(rows.shape(0));
  for_each_row(positions.size(), [&](size_t row) {
    positions[row] = position_of(rules, {rows.data() + row * length, length});
    if (finished == Finished::kRefused) check_not_over(positions[row]);
  });
  return positions;
}

}  // namespace kalaha::python
