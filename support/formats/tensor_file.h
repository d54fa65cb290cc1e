// The safetensors container, with a format name, a version and a checksum in its metadata.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"
#include "support/system/files.h"

namespace kalaha {

struct FileFormat {
  std::string_view name;
  int version;  ///< The one to write, or the newest that can be read.
};

struct TensorView {
  std::string dtype;  ///< `F32`, `F16` or `U8`.
  std::vector<int64_t> shape;
  std::string_view bytes;
};

/// The tensors point into memory that the caller keeps alive.
struct TensorFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, TensorView> tensors;

  // These throw InputError if there is no such entry.
  const std::string& text(const std::string& key) const;
  const TensorView& tensor(const std::string& name) const;
};

/// The bytes of the file, as a header followed by views of the tensors. `header` holds the former.
std::vector<std::string_view> serialize(TensorFile file, FileFormat format, std::string& header);
/// The same in one piece.
std::string serialize(const TensorFile& file, FileFormat format);

/// Throws InputError if the bytes are cut short, altered, of another format or of a newer version.
TensorFile parse_tensor_file(std::string_view bytes, FileFormat format);

/// The error for a file that a later release wrote. Such a file is not damaged.
class NewerFormat : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace kalaha
