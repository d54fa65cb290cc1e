#include "support/formats/tensor_file.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <ranges>

#include "support/formats/checksum.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

using Json = nlohmann::json;

constexpr uint64_t kMaxHeaderBytes = 1 << 20;
constexpr size_t kLengthBytes = 8;

/// Covers the content and not its layout, so it survives being saved again by another program.
std::string checksum_of(const TensorFile& file) {
  uint32_t crc = 0;
  for (const auto& [key, value] : file.metadata) {
    if (key != "checksum") crc = crc32c(fmt::format("{}={}\n", key, value), crc);
  }
  for (const auto& [name, tensor] : file.tensors) {
    crc = crc32c(fmt::format("{} {} {}\n", name, tensor.dtype, Json(tensor.shape).dump()), crc);
    crc = crc32c(tensor.bytes, crc);
  }
  return fmt::format("crc32c:{:08x}", crc);
}

uint64_t whole_number(const Json& number) {
  if (!number.is_number_unsigned()) throw InputError("its header is damaged");
  return number.get<uint64_t>();
}

TensorView parse_tensor(const Json& entry, std::string_view data) {
  TensorView tensor = {entry.at("dtype").get<std::string>(), {}, {}};
  for (const Json& size : entry.at("shape")) tensor.shape.push_back(int64_t(whole_number(size)));
  const uint64_t begin = whole_number(entry.at("data_offsets").at(0));
  const uint64_t end = whole_number(entry.at("data_offsets").at(1));
  if (begin > end) throw InputError("its header is damaged");
  if (end > data.size()) throw InputError("it is cut short");
  tensor.bytes = data.substr(begin, end - begin);
  return tensor;
}

TensorFile parse_container(std::string_view bytes) {
  if (bytes.size() <= kLengthBytes) throw InputError("it is empty or cut short");
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length > kMaxHeaderBytes || bytes[kLengthBytes] != '{') {
    throw InputError("it is not a safetensors file");
  }
  if (length > bytes.size() - kLengthBytes) throw InputError("it is cut short");
  const std::string_view text = bytes.substr(kLengthBytes, length);
  const std::string_view data = bytes.substr(kLengthBytes + length);
  // The JSON parser would take a zero byte for the end of the text.
  if (text.find('\0') != std::string_view::npos) throw InputError("its header is damaged");
  TensorFile file;
  size_t used = 0;
  try {
    const Json header = Json::parse(text);
    for (const auto& item : header.items()) {
      if (item.key() == "__metadata__") {
        item.value().get_to(file.metadata);
      } else {
        used += (file.tensors[item.key()] = parse_tensor(item.value(), data)).bytes.size();
      }
    }
  } catch (const Json::exception&) {
    throw InputError("its header is damaged");
  }
  if (used != data.size()) throw InputError("it is damaged: its size does not match its header");
  return file;
}

}  // namespace

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) throw InputError("its metadata lacks '{}'", key);
  return found->second;
}

const TensorView& TensorFile::tensor(const std::string& name) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw InputError("it lacks the tensor '{}'", name);
  return found->second;
}

std::vector<std::string_view> serialize(TensorFile file, FileFormat format, std::string& header) {
  file.metadata["format"] = format.name;
  file.metadata["format_version"] = std::to_string(format.version);
  const std::string checksum = checksum_of(file);
  file.metadata["checksum"] = checksum;

  Json json = {{"__metadata__", file.metadata}};
  std::vector<std::string_view> parts(1);
  size_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    json[name] = {{"dtype", tensor.dtype},
                  {"shape", tensor.shape},
                  {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
    parts.push_back(tensor.bytes);
  }
  std::string text = json.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::array<uint64_t, 1> length = {text.size()};
  header = std::string(bytes_of(length)) + text;
  parts[0] = header;
  return parts;
}

std::string serialize(const TensorFile& file, FileFormat format) {
  std::string header;
  std::string bytes;
  for (const std::string_view part : serialize(file, format, header)) bytes += part;
  return bytes;
}

TensorFile parse_tensor_file(std::string_view bytes, FileFormat format) {
  TensorFile file = parse_container(bytes);
  const auto name = file.metadata.find("format");
  if (name == file.metadata.end() || name->second != format.name) {
    throw InputError("it is a safetensors file, but not of the format {}", format.name);
  }
  const bool intact = file.text("checksum") == checksum_of(file);
  const std::string& version = file.text("format_version");
  const auto is_named = [&](int known) { return version == std::to_string(known); };
  if (std::ranges::none_of(std::views::iota(1, format.version + 1), is_named)) {
    const std::string message =
        fmt::format("it has format version {}, and this program reads up to version {}",
                    quote(version), format.version);
    if (intact) throw NewerFormat("{}; use a newer kalaha", message);
    throw InputError("{}; it is altered, or needs a newer kalaha", message);
  }
  if (!intact) throw InputError("its checksum does not match: it was altered or damaged");
  return file;
}

}  // namespace kalaha
