// Joins the sources of a web page, and its data, into one file that needs nothing else.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kalaha {

/// Names and contents, as `kalaha_embed` in cmake/targets.cmake lists them.
using EmbeddedFiles = std::vector<std::pair<std::string_view, std::string_view>>;

/// The files' JavaScript modules as one plain script. Each must come after those that it imports.
std::string bundle_scripts(const EmbeddedFiles& files);

/// The files' HTML, with their styles at `/*STYLE*/`, their scripts at `/*SCRIPT*/` and `json` at
/// `/*DATA*/`, where nothing in it can end the element that holds it.
std::string bundle_page(const EmbeddedFiles& files, std::string_view json);

std::string base64(std::string_view bytes);

}  // namespace kalaha
