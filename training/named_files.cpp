#include "training/named_files.h"

#include <algorithm>

#include "evaluation/truth/reference_suite.h"
#include "models/libtorch.h"
#include "support/formats/checksum.h"
#include "support/system/child_process.h"
#include "support/system/machine.h"
#include "support/text/text.h"
#include "training/streams.h"

namespace kalaha {

AgentSpec named_opponent(const Config& config, const std::string& name) {
  AgentSpec spec = parse_agent(name, config.folders);
  choose_game(exactly(config.game), games_declared_by({spec}), ignore_notice);
  return spec;
}

AgentSpec named_reference_opponent(const Config& config) {
  AgentSpec spec = named_opponent(config, config.evaluation.reference_opponent);
  spec.label = reference_label(config);
  return spec;
}

std::string reference_label(const Config& config) {
  return printable(config.evaluation.reference_opponent);
}

static bool fits_in(const NetworkShape& room, const Model& model) {
  return room.is_gated() && model.shape.width <= room.width && model.shape.blocks <= room.blocks;
}

/// Of the shipped models for the nearest rules, the largest that the config's network can hold.
static const Model& shipped_start(const AgentSpec& spec, const Config& config) {
  const std::optional<Rules> nearest = nearest_pretrained_rules(config.game.rules);
  if (!nearest) throw NoPretrainedModel(config.game);
  const bool large_fits = fits_in(config.network, *shipped_model(*nearest, ModelSize::kLarge));
  return *shipped_model(*nearest,
                        spec.size.value_or(large_fits ? ModelSize::kLarge : ModelSize::kSmall));
}

static AgentSpec named_start(const Config& config) {
  return parse_model_name(config.initial_model, config.folders);
}

Model named_model(const Config& config) {
  const AgentSpec spec = named_start(config);
  Model model = spec.model ? *spec.model : shipped_start(spec, config);
  if (const NetworkShape& room = config.network; !spec.model && fits_in(room, model))
    model = grown(model, room.width, room.blocks, Random(uint64_t(config.seed), {kWeightsStream}));
  if (model.game.rules.pits() != config.game.rules.pits()) {
    throw InputError(
        "the model is for another game, with another board: it has {}, and here the game is {}",
        to_string(model.game), to_string(config.game));
  }
  if (model.shape.is_gated()) model = with_doubt(model, config.network.has_doubt);
  NetworkShape shape = model.shape;
  shape.more_stones = config.network.more_stones;  // These may differ.
  if (shape != config.network) {
    std::string own_keys;
    for (const auto& [key, value] : shape.keys)
      own_keys += fmt::format(" network.{}={},", key, value);
    throw InputError(
        "the model needs network.type={},{} network.width={}, network.blocks={}, "
        "network.value={} and network.doubt={}",
        shape.type, own_keys, shape.width, shape.blocks, value_kind_names()[size_t(shape.value)],
        shape.has_doubt);
  }
  model.game.rules = config.game.rules;
  model = with_stones(model, config.game.stones, config.network.more_stones);
  if (!model.shape.is_module()) check_can_run(model);  // Only its learner can tell of that.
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

/// One name stands for a different shipped model in each game and size.
static void add_model(Contents& contents, const std::string& setting, const AgentSpec& spec,
                      const Model& model) {
  const std::string which =
      spec.model ? ""
                 : fmt::format(" ({}, width {})", to_string(model.game.rules.switches()),
                               model.shape.width);
  contents[setting + which] = checksum_of(model);
}

static void add_agent(Contents& contents, const std::string& setting, const AgentSpec& spec,
                      const Game& game) {
  if (is_network(spec)) return add_model(contents, setting, spec, model_to_play(spec, game));
  if (spec.kind != AgentKind::kExec) return;
  // An interpreter from the PATH is the machine's, and its script is among the arguments.
  std::vector<Path> files(spec.arguments.begin(), spec.arguments.end());
  if (find_on_path(spec.path.filename().string()) != spec.path) files.push_back(spec.path);
  for (const Path& file : files) {
    std::error_code ignored;
    if (is_regular_file(file, ignored))
      contents[fmt::format("{} ({})", setting, show(file.filename()))] =
          crc32c(read_file(file, available_memory()));
  }
}

Contents contents_to_start_from(const Config& config) {
  Contents contents;
  if (config.initial_model.empty()) return contents;
  const AgentSpec spec = named_start(config);
  add_model(contents, "network.init=" + printable(config.initial_model), spec,
            spec.model ? *spec.model : shipped_start(spec, config));
  return contents;
}

Contents contents_to_be_judged_by(const Config& config) {
  Contents contents;
  add_agent(contents, "evaluation.reference_opponent=" + reference_label(config),
            named_reference_opponent(config), config.game);
  return contents;
}

Contents all_contents(const Config& config) {
  Contents contents = contents_to_start_from(config);
  contents.merge(contents_to_be_judged_by(config));
  for (const std::string& name : config.evaluation.opponents)
    add_agent(contents, "evaluation.opponents=" + printable(name), named_opponent(config, name),
              config.game);
  if (const Suite suite = named_suite(config); !suite.empty())
    contents["evaluation.suite=" + printable(config.evaluation.suite)] =
        crc32c(format_suite(config.game, suite, ""));
  return contents;
}

std::string first_change(const Contents& before, const Contents& now) {
  for (const auto& [setting, checksum] : before) {
    if (now.contains(setting) && now.at(setting) != checksum) return setting;
  }
  return "";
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
