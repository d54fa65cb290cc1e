#include "agents/exact/table_cache.h"

#include <fcntl.h>

#include "support/formats/checksum.h"
#include "support/stop.h"

namespace kalaha {

constexpr int kTableFormat = 1;

/// In pieces, so that a stop need not wait for gigabytes.
static bool read_level(const Descriptor& input, std::span<char> level) {
  while (!level.empty()) {
    throw_if_stopped();
    const size_t size = std::min<size_t>(level.size(), 32 << 20);
    if (read_into(input, level.first(size)) != size) return false;
    level = level.subspan(size);
  }
  return true;
}

TableCache::TableCache(const Rules& rules, const Path& cache, Notify warn)
    : rules_(rules), warn_(std::move(warn)), writable_(!cache.empty()) {
  if (cache.empty()) return;
  folder_ = cache / "tables" / fmt::format("{}-{}", to_string(rules.switches()), rules.pits());
}

Path TableCache::file(int stones) const { return folder_ / fmt::format("{:03}.table", stones); }

std::string TableCache::header(int stones, std::span<const char> level) const {
  return fmt::format("kalaha-table {} rules={} pits={} stones={} crc32c={:08x}\n", kTableFormat,
                     to_string(rules_.switches()), rules_.pits(), stones, crc32c(bytes_of(level)));
}

bool TableCache::load(int stones, std::span<char> level) const {
  if (folder_.empty()) return false;
  const Descriptor input(open(file(stones).c_str(), O_RDONLY | O_CLOEXEC));
  std::string stored = header(stones, {});
  char excess = 0;
  try {
    return input.is_open() && read_into(input, stored) == stored.size() &&
           read_level(input, level) && read_into(input, {&excess, 1}) == 0 &&
           stored == header(stones, level);
  } catch (const InputError&) {
    return false;
  }
}

int TableCache::stones_on_disk() const {
  int stones = folder_.empty() ? 0 : kMaxStones;
  while (stones > 0 && !path_exists(file(stones))) --stones;
  return stones;
}

std::optional<FolderLock> TableCache::take_lock() {
  make_folders(folder_);
  std::optional<FolderLock> lock;
  const auto try_take = [&] {
    throw_if_stopped();
    return (lock = FolderLock::try_take(folder_)).has_value();
  };
  wait_for_lock(try_take, [&] {
    if (!std::exchange(has_waited_, true))
      warn_(fmt::format("waiting for another process, which is building the endgame table in {}",
                        show(folder_)));
  });
  return lock;
}

void TableCache::try_writing(const std::function<void()>& write) {
  if (!writable_) return;
  try {
    write();
  } catch (const RunError& error) {
    writable_ = false;
    warn_(fmt::format("the endgame table will not be cached: {}", error.what()));
  }
}

void TableCache::load_or_build(int stones, std::span<char> level,
                               const std::function<void()>& build) {
  throw_if_stopped();
  if (load(stones, level)) return;
  std::optional<FolderLock> lock;
  try_writing([&] { lock = take_lock(); });
  look_afresh(folder_);
  if (lock && load(stones, level)) return;
  if (!folder_.empty() && path_exists(file(stones))) {
    warn_(fmt::format("{} is damaged or for other rules; rebuilding it", show(file(stones))));
  }
  build();
  try_writing([&] {
    remove_partial_files(folder_);
    write_atomically(file(stones), {header(stones, level), bytes_of(level)});
  });
}

}  // namespace kalaha
