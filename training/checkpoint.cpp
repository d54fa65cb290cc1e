#include "training/checkpoint.h"

#include <cstring>
#include <nlohmann/json.hpp>

#include "support/machine.h"
#include "support/numbers.h"
#include "support/tensor_file.h"

namespace kalaha {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Losses, policy, value, entropy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interim, games, plies, simulations, steps, first_player_points,
                                   losses, started_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScheduleOrigin, games, steps, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, rounds, games, positions, simulations, seconds,
                                   evaluation_seconds, samples_owed, logged_at, evaluated_at, certified_at,
                                   finished, origin, interim)

namespace {

constexpr FileFormat kCheckpointFormat = {"kalaha-checkpoint", 1};

TensorView floats(const std::vector<float>& numbers) {
  return {"F32", {std::ssize(numbers)}, bytes_of(numbers)};
}

template <class Items>
TensorView records(const Items& items) {
  return {"U8", {std::ssize(items), sizeof(*items.data())}, bytes_of(items)};
}

template <class T>
std::vector<T> read_items(const TensorFile& file, const std::string& name, size_t count) {
  const std::string_view bytes = file.tensor(name).bytes;
  if (bytes.size() % sizeof(T) != 0 || bytes.size() / sizeof(T) != count) {
    throw InputError("its tensor '{}' has the wrong size", name);
  }
  std::vector<T> items(count);
  if (count > 0) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  return items;
}

std::vector<GameInFlight> read_games(const TensorFile& file, size_t count) {
  const auto heads = read_items<GameInFlight::Head>(file, "selfplay.games", count);
  const auto lengths = read_items<uint32_t>(file, "selfplay.lengths", count);
  size_t total = 0;
  for (const uint32_t length : lengths) total += length;
  const auto steps = read_items<Step>(file, "selfplay.steps", total);
  std::vector<GameInFlight> games;
  auto next = steps.begin();
  for (size_t i = 0; i < count; ++i) {
    games.push_back({heads[i], {next, next + lengths[i]}});
    next += lengths[i];
  }
  return games;
}

RunState parse_state(const TensorFile& file, Model model) {
  RunState state;
  state.config = parse_config(file.text("config"), "its config");
  try {
    nlohmann::json::parse(file.text("progress")).get_to(state.progress);
  } catch (const nlohmann::json::exception&) {
    throw InputError("its progress record is damaged");
  }
  if (model.games != state.progress.games || model.game != state.config.game ||
      model.shape != state.config.network) {
    throw InputError("its model and its state do not belong together");
  }
  const size_t weights = model.weights.size();
  state.learner = {std::move(model), read_items<float>(file, "optimizer.first_moment", weights),
                   read_items<float>(file, "optimizer.second_moment", weights),
                   parse_integer(file.text("steps"), 0, INT64_MAX)};
  const int64_t window = state.config.learner.window;
  const int64_t added = state.progress.positions;
  state.replay =
      Replay(window, read_items<Sample>(file, "replay", size_t(std::min(window, added))), added);
  state.games = read_games(file, size_t(state.config.selfplay.parallel_games));
  state.weak_spots = read_items<GameInFlight::Head>(file, "selfplay.weak_spots", file.tensor("selfplay.weak_spots").bytes.size() / sizeof(GameInFlight::Head));
  state.metrics = file.tensor("text.metrics").bytes;
  return state;
}

}  // namespace

void write_checkpoint(const Path& folder, const RunState& state) {
  std::vector<GameInFlight::Head> heads;
  std::vector<uint32_t> lengths;
  std::vector<Step> steps;
  for (const GameInFlight& game : state.games) {
    heads.push_back(game.head);
    lengths.push_back(static_cast<uint32_t>(game.steps.size()));
    steps.insert(steps.end(), game.steps.begin(), game.steps.end());
  }
  TensorFile file;
  file.metadata = {{"config", to_yaml(state.config)},
                   {"progress", nlohmann::json(state.progress).dump()},
                   {"steps", std::to_string(state.learner.steps)}};
  file.tensors = {{"optimizer.first_moment", floats(state.learner.first_moment)},
                  {"optimizer.second_moment", floats(state.learner.second_moment)},
                  {"replay", records(state.replay.samples())},
                  {"selfplay.games", records(heads)},
                  {"selfplay.lengths", records(lengths)},
                  {"selfplay.steps", records(steps)},
                  {"selfplay.weak_spots", records(state.weak_spots)},
                  {"text.metrics", records(state.metrics)}};
  std::string header;
  make_folders(folder);
  write_atomically(folder / kModelFileName, {serialize(state.learner.model)});
  write_atomically(folder / kStateFileName, serialize(file, kCheckpointFormat, header));
}

RunState read_checkpoint(const Path& folder) {
  const std::string bytes = read_file(folder / kStateFileName, available_memory());
  const TensorFile file = parse_tensor_file(bytes, kCheckpointFormat);
  return parse_state(file, load_model(folder));
}

}  // namespace kalaha
