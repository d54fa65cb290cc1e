// Locks, pipes, threads and children belong to the process that made them.
//
// A host such as Python forks workers, and each gets a copy of every object and open file. A copy
// must not keep its parent's lock held, talk to its parent's child, or end that child.
#pragma once

#include <cstdint>
#include <mutex>

namespace kalaha {

/// Remembers the process that made it.
class Owner {
 public:
  Owner();
  /// False in a forked copy.
  bool is_this_process() const;

 private:
  uint64_t forks_;
};

/// While this lives, no other thread forks or starts a program. So what this thread opens cannot
/// slip into another process before it has an OwnedDescriptor.
using NoForks = std::unique_lock<std::mutex>;
NoForks hold_forks();

/// A file descriptor that is closed in a forked copy, at once.
class OwnedDescriptor {
 public:
  OwnedDescriptor() = default;
  /// It must outlive `held`.
  OwnedDescriptor(int number, const NoForks& held);
  OwnedDescriptor(OwnedDescriptor&& other) noexcept;
  OwnedDescriptor& operator=(OwnedDescriptor&& other) noexcept;
  ~OwnedDescriptor();

  int get() const { return owner_.is_this_process() ? number_ : -1; }
  bool is_open() const { return get() >= 0; }

 private:
  int number_ = -1;
  Owner owner_;
};

}  // namespace kalaha
