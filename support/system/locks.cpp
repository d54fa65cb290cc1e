#include "support/system/locks.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "support/random.h"
#include "support/stopwatch.h"

namespace kalaha {
namespace {

/// NFS shares a lock between machines only for a regular file that is open for writing.
OwnedDescriptor open_to_lock(const Path& file) {
  const NoForks held = hold_forks();
  const int number = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (number >= 0) return {number, held};
  const std::string reason = system_reason();
  throw RunError("cannot write {}: {}", show(file), reason);
}

/// `result` is that of the system call which asked for a lock on `file`.
bool was_granted(int result, const Path& file) {
  if (result == 0 || errno == EWOULDBLOCK || errno == EACCES) return result == 0;
  const std::string reason = system_reason();
  throw RunError(
      "cannot lock {}: {}. Without a lock two processes could write there at once, so use a folder "
      "on a file system that has locks",
      show(file), reason);
}

/// A name stands for one byte, far past the end of the empty file.
int set_lock(const OwnedDescriptor& file, std::string_view name, int type) {
  uint64_t hash = 0;
  for (const char c : name) hash = scramble(hash + static_cast<uint8_t>(c));
  struct flock range = {};
  range.l_type = static_cast<decltype(range.l_type)>(type);
  range.l_whence = SEEK_SET;
  range.l_start = static_cast<off_t>(hash >> 2);
  range.l_len = 1;
  return fcntl(file.get(), F_SETLK, &range);
}

}  // namespace

std::optional<FolderLock> FolderLock::try_take(const Path& folder) {
  const Path path = folder / ".lock";
  OwnedDescriptor file = open_to_lock(path);
  if (!was_granted(flock(file.get(), LOCK_EX | LOCK_NB), path)) return std::nullopt;
  return FolderLock(std::move(file));
}

// Closing is not enough: a program that another thread is starting has the file open for a moment.
FolderLock::~FolderLock() {
  if (file_.is_open()) flock(file_.get(), LOCK_UN);
}

NamedLocks::NamedLocks(const Path& file) : path_(file), file_(open_to_lock(file)) {}

bool NamedLocks::try_take(std::string_view name, Kind kind) const {
  return was_granted(set_lock(file_, name, kind == kShared ? F_RDLCK : F_WRLCK), path_);
}

void NamedLocks::release(std::string_view name) const { set_lock(file_, name, F_UNLCK); }

void wait_for_lock(const std::function<bool()>& try_take, const std::function<void()>& say_so) {
  const Stopwatch clock;
  for (bool has_said = false; !try_take(); sleep_for(0.01)) {
    if (clock.seconds() > 1 && !std::exchange(has_said, true)) say_so();
  }
}

}  // namespace kalaha
