#include "support/system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>

#include "support/error.h"
#include "support/stop.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr std::string_view kPartialMark = ".partial-";

[[noreturn]] void fail_writing(const Path& path) {
  const std::string reason = system_reason();
  throw RunError("cannot write {}: {}", show(path), reason);
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written =
        write(file.get(), bytes.data(), std::min<size_t>(bytes.size(), 1 << 30));
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
  }
  return true;
}

/// On macOS, fsync leaves the data in the drive's cache. Not every file system there can do more.
bool flush_to_disk(const Descriptor& file) {
#ifdef F_FULLFSYNC
  if (fcntl(file.get(), F_FULLFSYNC) == 0) return true;
#endif
  return fsync(file.get()) == 0;
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

std::string show(const Path& path) { return printable(path.string()); }

std::string system_reason() { return std::generic_category().message(errno); }

bool path_exists(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

std::vector<Path> list_folder(const Path& folder) {
  std::error_code ignored;
  std::vector<Path> entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

size_t read_into(const Descriptor& file, std::span<char> into) {
  size_t filled = 0;
  while (filled < into.size()) {
    const ssize_t count =
        read(file.get(), &into[filled], std::min<size_t>(into.size() - filled, 1 << 30));
    if (count == 0) break;
    if (count > 0) {
      filled += static_cast<size_t>(count);
    } else if (errno == EINTR) {
      throw_if_stopped();
    } else {
      throw InputError("{}", system_reason());
    }
  }
  return filled;
}

std::string read_file(const Path& path, uint64_t limit) {
  return in_context("cannot read " + show(path), [&] {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status = {};
    if (!file.is_open() || fstat(file.get(), &status) != 0) throw InputError("{}", system_reason());
    // A pipe has no size, so read until the end, in steps that double.
    std::string bytes;
    const auto size = static_cast<uint64_t>(status.st_size);
    for (uint64_t room = size + 1; size <= limit && bytes.size() <= limit; room = 2 * room + 4096) {
      const size_t filled = bytes.size();
      bytes.resize(std::min(room, limit + 1));
      const size_t count = read_into(file, std::span(bytes).subspan(filled));
      if (filled + count < bytes.size()) {
        bytes.resize(filled + count);
        return bytes;
      }
    }
    throw InputError("it is larger than the limit of {}", format_size(limit));
  });
}

NewFile::NewFile(Path path) : path_(std::move(path)) {
  // Processes on two machines, or in two containers, can have the same number.
  partial_ =
      folder_of(path_) / fmt::format("{}{}-{:x}", kPartialMark, getpid(), std::random_device()());
  file_ = Descriptor(open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_.is_open()) fail_writing(path_);
}

NewFile::~NewFile() {
  if (file_.is_open()) unlink(partial_.c_str());
}

void NewFile::add(std::string_view bytes) {
  if (!write_all(file_, bytes)) fail_writing(path_);
}

void NewFile::finish() {
  if (!flush_to_disk(file_)) fail_writing(path_);
  rename_durably(partial_, path_);
  file_ = Descriptor();
}

void write_atomically(const Path& path, const std::vector<std::string_view>& parts) {
  NewFile file(path);
  for (const std::string_view part : parts) file.add(part);
  file.finish();
}

Spool::Spool(Path beside) : beside_(std::move(beside)) {
  std::string name = folder_of(beside_) / fmt::format("{}XXXXXX", kPartialMark);
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file_.is_open()) fail_writing(beside_);
  unlink(name.c_str());
}

Spool::Piece Spool::add(std::string_view bytes) {
  if (!write_all(file_, bytes)) fail_writing(beside_);
  return {std::exchange(size_, size_ + bytes.size()), bytes.size()};
}

std::string Spool::read(Piece piece) const {
  std::string bytes(piece.size, '\0');
  if (pread(file_.get(), bytes.data(), bytes.size(), off_t(piece.offset)) != std::ssize(bytes))
    fail_writing(beside_);
  return bytes;
}

Descriptor open_to_append(const Path& path) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open()) fail_writing(path);
  return file;
}

void append_to_file(const Path& path, std::string_view bytes) {
  if (!write_all(open_to_append(path), bytes)) fail_writing(path);
}

void append_durably(const Path& path, uint64_t kept, std::string_view bytes) {
  const Descriptor file = open_to_append(path);
  if (ftruncate(file.get(), off_t(kept)) != 0 || !write_all(file, bytes) || !flush_to_disk(file))
    fail_writing(path);
}

void make_folders(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw RunError("cannot create the folder {}: {}", show(path), error.message());
}

void rename_durably(const Path& from, const Path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail_writing(to);
  // Some file systems cannot sync a folder; the rename is atomic there all the same.
  const Descriptor folder(open(folder_of(to).c_str(), O_RDONLY | O_CLOEXEC));
  if (folder.is_open()) flush_to_disk(folder);
}

void remove_partial_files(const Path& folder) {
  for (const Path& entry : list_folder(folder)) {
    std::error_code ignored;
    if (entry.filename().string().starts_with(kPartialMark)) remove_all(entry, ignored);
  }
}

std::string output_format(const Path& path, const std::vector<std::string>& extensions) {
  std::string extension = lower(path.extension().string());
  if (std::ranges::count(extensions, extension) > 0) return extension;
  throw InputError("cannot write {}: the extension must be {}", quote(path.string()),
                   one_of(extensions));
}

void check_output_path(const Path& path, bool may_replace) {
  std::error_code ignored;
  if (path.filename().empty() || (path_exists(path) && !is_regular_file(path, ignored))) {
    throw InputError("{} is a folder or a device; name a file", quote(path.string()));
  }
  if (path_exists(path) && !may_replace) {
    throw FileExists("{} already exists", show(path));
  }
  if (access(folder_of(path).c_str(), W_OK) != 0) {
    const std::string reason = system_reason();
    throw InputError("cannot write in the folder {}: {}", show(folder_of(path)), reason);
  }
}

void look_afresh(const Path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

Path cache_folder() {
  if (Path own = environment_variable("KALAHA_CACHE"); !own.empty()) return own;
  if (const Path cache = environment_variable("XDG_CACHE_HOME"); !cache.empty())
    return cache / "kalaha";
  const Path home = environment_variable("HOME");
  return home.empty() ? home : home / ".cache" / "kalaha";
}

}  // namespace kalaha
