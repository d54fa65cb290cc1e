#include "training/config_file.h"

#include "support/config/yaml_tree.h"
#include "support/system/files.h"
#include "support/text/text.h"
#include "training/config_files.h"

namespace kalaha {

std::string read_config_file(const std::string& path, const Notify& note) {
  if (path_exists(path) && !is_folder(path)) return read_file(path, kMaxYamlBytes);
  std::vector<std::string> names;
  for (const auto& [file, text] : config_files()) {
    names.push_back(Path(file).stem().string());
    if (path != names.back() && path != file && path != "configs/" + std::string(file)) continue;
    note(fmt::format("There is no file {}, so this is the shipped {}.", show(path), file));
    return std::string(text);
  }
  try {
    return read_file(path, kMaxYamlBytes);
  } catch (const InputError& error) {
    throw InputError("{} (the shipped configs are {})", error.what(), join(names, ", "));
  }
}

}  // namespace kalaha
