// A large array of zeros that costs memory only where it is written, on huge pages if possible.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <span>

#include "support/error.h"
#include "support/text/numbers.h"

namespace kalaha {

template <class T>
class ZeroedArray {
 public:
  explicit ZeroedArray(size_t size) : items_(nullptr, Unmap{(size + 1) * sizeof(T)}), size_(size) {
    const size_t bytes = items_.get_deleter().bytes;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) throw RunError("cannot get {} of memory", format_size(bytes));
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);  // Look-ups are random, so page walks dominate them.
#endif
    items_.reset(static_cast<T*>(memory));
  }

  size_t size() const { return size_; }
  T& operator[](size_t index) { return items_.get()[index]; }
  const T& operator[](size_t index) const { return items_.get()[index]; }
  std::span<T> span() { return {items_.get(), size_}; }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(T* items) const { munmap(items, bytes); }
  };
  std::unique_ptr<T, Unmap> items_;
  size_t size_;
};

}  // namespace kalaha
