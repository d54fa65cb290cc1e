// A list for the inner loops, where a mispredicted branch costs more than a wasted write.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace kalaha {

/// Its room is made beforehand.
template <class T>
class WorkList {
 public:
  void make_room(size_t count) {
    items_.resize(std::max(items_.size(), count + 1));
    size_ = 0;
  }
  void add(const T& item) { items_[size_++] = item; }
  /// It writes the item either way, since a branch on `wanted` could not be predicted.
  void add_if(bool wanted, const T& item) {
    items_[size_] = item;
    size_ += size_t{wanted};
  }
  /// Empties the list. Each item may add one while the result is gone through.
  std::span<T> take() { return {items_.data(), std::exchange(size_, 0)}; }
  bool empty() const { return size_ == 0; }

 private:
  std::vector<T> items_;
  size_t size_ = 0;
};

}  // namespace kalaha
