#include "support/named_locks.h"

#include <fcntl.h>

#include <cerrno>

#include "support/random.h"

namespace kalaha {

/// A name stands for one byte, far past the end of the empty file.
static bool set_lock(const Descriptor& file, std::string_view name, int type) {
  uint64_t hash = 0;
  for (const char c : name) hash = scramble(hash + static_cast<uint8_t>(c));
  struct flock range = {};
  range.l_type = static_cast<decltype(range.l_type)>(type);
  range.l_whence = SEEK_SET;
  range.l_start = static_cast<off_t>(hash >> 2);
  range.l_len = 1;
  return fcntl(file.get(), F_SETLK, &range) == 0;
}

bool NamedLocks::try_take(std::string_view name, Kind kind) const {
  // A file system without locks fails in another way, and is used unlocked.
  return set_lock(file_, name, kind == kShared ? F_RDLCK : F_WRLCK) ||
         (errno != EAGAIN && errno != EACCES);
}

void NamedLocks::release(std::string_view name) const { set_lock(file_, name, F_UNLCK); }

}  // namespace kalaha
