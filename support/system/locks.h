// Locks that processes share, also between machines on NFS. Each ends with its process.
//
// A lock is taken, or someone else has it, or the file system cannot tell. The last is a RunError,
// because going on would let two processes write at once.
#pragma once

#include <functional>
#include <optional>

#include "support/system/files.h"
#include "support/system/ownership.h"

namespace kalaha {

/// The right to write in a folder, for as long as this lives.
class FolderLock {
 public:
  /// Nothing if another has it, in this process or any other.
  static std::optional<FolderLock> try_take(const Path& folder);

  FolderLock(FolderLock&&) noexcept = default;
  FolderLock& operator=(FolderLock&&) noexcept = default;
  ~FolderLock();

 private:
  explicit FolderLock(OwnedDescriptor file) : file_(std::move(file)) {}

  OwnedDescriptor file_;
};

/// Any number of locks in one file. They keep out other processes, and not other threads, so a
/// process may have only one of these for a file.
class NamedLocks {
 public:
  enum Kind : uint8_t { kShared, kExclusive };

  explicit NamedLocks(const Path& file);

  /// Returns false if another process is in the way.
  bool try_take(std::string_view name, Kind kind = kExclusive) const;
  void release(std::string_view name) const;

 private:
  Path path_;
  OwnedDescriptor file_;
};

/// Calls `try_take` until it succeeds, and `say_so` once if that takes over a second.
void wait_for_lock(const std::function<bool()>& try_take, const std::function<void()>& say_so);

}  // namespace kalaha
