#include "training/named_files.h"

#include <algorithm>

#include "evaluation/reference_suite.h"
#include "training/streams.h"

namespace kalaha {

AgentSpec named_opponent(const Config& config, const std::string& name) {
  AgentSpec spec = parse_agent(name, config.folders);
  choose_game(exactly(config.game), carriers_of({spec}), ignore_notice);
  return spec;
}

/// Of the shipped models for the nearest rules, the largest that the config's network can hold.
static Model shipped_start(const AgentSpec& spec, const Config& config) {
  const std::optional<Rules> nearest = nearest_pretrained_rules(config.game.rules);
  if (!nearest) throw NoPretrainedModel(config.game);
  const NetworkShape& room = config.network;
  const auto fits = [&](const Model& model) {
    return model.shape.width <= room.width && model.shape.blocks <= room.blocks;
  };
  const bool large_fits = fits(*shipped_model(*nearest, ModelSize::kLarge));
  const Model& model = *shipped_model(
      *nearest, spec.size.value_or(large_fits ? ModelSize::kLarge : ModelSize::kSmall));
  if (!fits(model)) return model;
  return grown(model, room.width, room.blocks, Random(uint64_t(config.seed), {kWeightsStream}));
}

Model named_model(const Config& config) {
  // In a config, a folder that is called `pretrained` has always meant that folder.
  const std::string& name = config.initial_model;
  Model model = [&] {
    if (path_exists(Path(name) / kModelFileName)) return load_model(name);
    const AgentSpec spec = parse_model_name(name, config.folders);
    return spec.model ? *spec.model : shipped_start(spec, config);
  }();
  if (model.game.rules.pits() != config.game.rules.pits()) {
    throw InputError(
        "the model is for another game, with another board: it has {}, and here the game is {}",
        to_string(model.game), to_string(config.game));
  }
  NetworkShape shape = model.shape;
  shape.more_stones = config.network.more_stones;  // These may differ.
  if (shape != config.network) {
    throw InputError("the model needs network.width={}, network.blocks={} and network.value={}",
                     shape.width, shape.blocks, value_kind_names()[size_t(shape.value)]);
  }
  model.game.rules = config.game.rules;
  return with_stones(model, config.game.stones, config.network.more_stones);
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
