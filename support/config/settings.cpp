#include "support/config/settings.h"

#include "support/config/commas.h"
#include "support/text/numbers.h"

namespace kalaha {

std::string section_of(const std::string& name) {
  const size_t dot = name.find('.');
  return dot == std::string::npos ? "" : name.substr(0, dot);
}

std::string leaf_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }

const Key& Settings::find(const std::string& name) const {
  std::vector<std::string> known;
  for (const Key& key : keys_) {
    if (key.name == name) return key;
    known.push_back(key.name);
    if (!section_of(key.name).empty()) known.push_back(section_of(key.name));
  }
  for (const Key& key : keys_) {
    if (section_of(key.name) == name || leaf_of(key.name) == leaf_of(name)) known = {key.name};
  }
  if (name.find(':') != std::string::npos)
    throw InputError("unknown key {}; a colon needs a space after it", quote(name));
  throw InputError("unknown key {}; the nearest is {}{}", quote(name), nearest(name, known),
                   hint_.empty() ? "" : fmt::format(" ({})", hint_));
}

Settings::Names Settings::read_inline(std::string_view text, const std::string& first) {
  Names given;
  for (const std::string_view item : split_settings(text)) {
    mistakes_.attempt("", [&] {
      const bool is_bare = item.find('=') == std::string_view::npos;
      if (is_bare && first.empty())
        throw InputError("expected KEY=VALUE, got {} ({})", quote(item), hint_);
      const Assignment setting = is_bare ? Assignment{first, item} : split_assignment(item);
      const Key& key = find(setting.key);
      if (!given.insert(key.name).second) throw InputError("{} is given twice", key.name);
      in_context(key.name, [&] { key.field.set({std::string(setting.value)}); });
    });
  }
  return given;
}

void Settings::check(const std::string& name, const std::function<void()>& test) {
  mistakes_.attempt(places_.contains(name) ? places_[name] : "", [&] { in_context(name, test); });
}

}  // namespace kalaha
