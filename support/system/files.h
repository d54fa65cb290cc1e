// Reading and writing files so that a crash or a full disk never leaves half of one.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/error.h"

namespace kalaha {

using Path = std::filesystem::path;

/// The memory of trivially copyable items, as it is written to a file.
template <class Items>
std::string_view bytes_of(const Items& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(*items.data())};
}

/// The reverse of `bytes_of`. Bytes after the last whole item are left out.
template <class T>
std::vector<T> items_of(std::string_view bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  return items;
}

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();
  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

/// A path for a message.
std::string show(const Path& path);
/// What the system says about its latest failure.
std::string system_reason();

// Unlike those of std::filesystem, these answer "no" for a path that cannot be examined.
bool path_exists(const Path& path);
bool is_folder(const Path& path);
/// The folder's entries in order of name; none if it cannot be read.
std::vector<Path> list_folder(const Path& folder);

/// Throws InputError if the file cannot be read or is larger than `limit` bytes.
std::string read_file(const Path& path, uint64_t limit);
/// Fills `into` from the file, and returns how many bytes there were.
size_t read_into(const Descriptor& file, std::span<char> into);

// Writers throw RunError, naming the file and the reason.

/// A file that is written piece by piece. It appears whole at `finish`, or not at all.
class NewFile {
 public:
  explicit NewFile(Path path);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void add(std::string_view bytes);
  void finish();

 private:
  Path path_;
  Path partial_;
  Descriptor file_;
};

/// Bytes that wait on the disk, and not in memory, in a file that has no name.
class Spool {
 public:
  struct Piece {
    uint64_t offset;
    uint64_t size;
  };

  /// On the disk of the file that they are meant for.
  explicit Spool(Path beside);
  Piece add(std::string_view bytes);
  std::string read(Piece piece) const;

 private:
  Path beside_;
  Descriptor file_;
  uint64_t size_ = 0;
};

/// Afterwards `path` holds all of `parts`, on the disk, or else is as it was.
void write_atomically(const Path& path, const std::vector<std::string_view>& parts);
Descriptor open_to_append(const Path& path);
void append_to_file(const Path& path, std::string_view bytes);
/// Cuts the file to its first `kept` bytes and adds `bytes`, which are on the disk afterwards.
void append_durably(const Path& path, uint64_t kept, std::string_view bytes);
void make_folders(const Path& path);
void rename_durably(const Path& from, const Path& to);
/// Deletes what killed writers left in `folder`. The caller must hold the folder's lock.
void remove_partial_files(const Path& folder);

class FileExists : public InputError {
 public:
  using InputError::InputError;
};

/// Throws InputError unless a new file can be written at `path`; FileExists if that would lose one.
void check_output_path(const Path& path, bool may_replace);
/// The extension of a file to write, in lower case. Throws InputError if it is not one of these.
std::string output_format(const Path& path, const std::vector<std::string>& extensions);

/// NFS remembers for up to a minute that a file was missing, unless its folder is opened. So this
/// comes before a look for what another machine may have written.
void look_afresh(const Path& folder);

/// `$KALAHA_CACHE`, or `kalaha` in the user's cache folder. Empty if the user has no home.
Path cache_folder();

}  // namespace kalaha
