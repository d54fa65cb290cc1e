#include "support/formats/web_page.h"

#include <cstdint>

#include "support/text/text.h"

namespace kalaha {
namespace {

std::string joined(const EmbeddedFiles& files, std::string_view extension) {
  std::string text;
  for (const auto& [name, bytes] : files) {
    if (name.ends_with(extension)) text += bytes;
  }
  return text;
}

void fill(std::string& page, std::string_view marker, const std::string& content) {
  page.replace(page.find(marker), marker.size(), content);
}

}  // namespace

std::string bundle_scripts(const EmbeddedFiles& files) {
  constexpr std::string_view kExport = "export ";
  const std::string modules = joined(files, ".js");
  std::string script = "\"use strict\";\n";
  for (std::string_view line : split(modules, "\n")) {
    if (line.starts_with(kExport)) line.remove_prefix(kExport.size());
    if (!line.starts_with("import ")) script.append(line).append("\n");
  }
  return script;
}

std::string bundle_page(const EmbeddedFiles& files, std::string_view json) {
  std::string data;
  for (const char c : json) c == '<' ? data += "\\u003c" : data += c;
  std::string page = joined(files, ".html");
  fill(page, "/*STYLE*/", joined(files, ".css"));
  fill(page, "/*SCRIPT*/", bundle_scripts(files));
  fill(page, "/*DATA*/", data);  // Last, so that nothing in it is taken for a marker.
  return page;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i) bits |= uint32_t{uint8_t(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace kalaha
