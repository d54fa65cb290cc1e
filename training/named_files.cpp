#include "training/named_files.h"

#include <algorithm>

#include "evaluation/reference_suite.h"

namespace kalaha {

AgentSpec named_opponent(const Config& config, const std::string& name) {
  AgentSpec spec = parse_agent(name, config.folders);
  choose_game(exactly(config.game), carriers_of({spec}), ignore_notice);
  return spec;
}

Model named_model(const Config& config) {
  // In a config, a folder that is called `pretrained` has always meant that folder.
  const std::string& name = config.initial_model;
  const bool is_run = path_exists(Path(name) / kModelFileName);
  Model model =
      is_run ? load_model(name) : model_of(parse_model_name(name, config.folders), config.game);
  choose_game(exactly(config.game), {carrier_of(model, "the model")}, ignore_notice);
  NetworkShape shape = model.shape;
  shape.more_stones = config.network.more_stones;  // These may differ.
  if (shape != config.network) {
    throw InputError("the model needs network.width={}, network.blocks={} and network.value={}",
                     shape.width, shape.blocks, value_kind_names()[size_t(shape.value)]);
  }
  return model;
}

bool asks_for_reference(const Config& config) {
  return std::ranges::all_of(config.folders, [&](const Path& folder) {
    return names_reference(config.evaluation.suite, folder);
  });
}

Suite named_suite(const Config& config) {
  const std::string& name = config.evaluation.suite;
  if (name.empty() || name == "auto" || asks_for_reference(config)) return {};
  for (const Path& folder : config.folders) {
    if (path_exists(folder / name)) return read_suite(config.game, folder / name);
  }
  return read_suite(config.game, name);
}

SearchPath folders_on_resume(SearchPath known, const Path& run) {
  known.emplace_back("");
  for (Path above = weakly_canonical(absolute(run)); above.has_relative_path();)
    known.push_back(above = above.parent_path());
  SearchPath folders;
  for (const Path& folder : known) {
    const Path whole = folder.empty() ? std::filesystem::current_path() : folder;
    if (std::ranges::count(folders, whole) == 0) folders.push_back(whole);
  }
  return folders;
}

}  // namespace kalaha
