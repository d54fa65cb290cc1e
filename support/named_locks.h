// Any number of locks in one file, which processes share, also between machines on NFS.
#pragma once

#include "support/files.h"

namespace kalaha {

/// A lock belongs to the process, and not to a thread, and ends with it. So a process may have only
/// one of these for a file.
class NamedLocks {
 public:
  enum Kind : uint8_t { kShared, kExclusive };

  explicit NamedLocks(const Path& file) : file_(open_to_lock(file)) {}

  /// Returns false if another process is in the way.
  bool try_take(std::string_view name, Kind kind = kExclusive) const;
  void release(std::string_view name) const;

 private:
  Descriptor file_;
};

}  // namespace kalaha
