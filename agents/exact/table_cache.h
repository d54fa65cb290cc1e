// Keeps endgame tables on disk, one checksummed file for each number of stones in play.
#pragma once

#include <functional>
#include <span>

#include "env/rules.h"
#include "support/notify.h"
#include "support/system/locks.h"

namespace kalaha {

class TableCache {
 public:
  /// With an empty `cache`, nothing is loaded or saved.
  TableCache(const Rules& rules, const Path& cache, Notify warn);

  /// Fills `level` from its file if that is whole and for these rules; otherwise calls `build` and
  /// saves the result. Waits for another process that is building the same table, and says so.
  /// Trouble with the cache is only ever a warning.
  void load_or_build(int stones, std::span<char> level, const std::function<void()>& build);
  /// Only the first of those. If it returns false, `level` may hold anything.
  bool load(int stones, std::span<char> level) const;
  /// The most stones that there is a file for; 0 if there is none.
  int stones_on_disk() const;

 private:
  Path file(int stones) const;
  std::string header(int stones, std::span<const char> level) const;
  std::optional<FolderLock> take_lock();
  /// Runs `write`; after its first failure the cache is only read.
  void try_writing(const std::function<void()>& write);

  Rules rules_;
  Path folder_;
  Notify warn_;
  bool writable_;
  bool has_waited_ = false;
};

}  // namespace kalaha
