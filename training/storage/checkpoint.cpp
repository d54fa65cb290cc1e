#include "training/storage/checkpoint.h"

#include <deque>
#include <nlohmann/json.hpp>

#include "env/notation.h"
#include "support/formats/tensor_file.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Losses, policy, value, entropy, own)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interim, games, plies, simulations, steps, first_player_points,
                                   losses, started_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScheduleOrigin, games, steps, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, rounds, games, positions, simulations, seconds,
                                   evaluation_seconds, samples_owed, logged_at, evaluated_at,
                                   certified_at, finished, origin, interim)

/// What one rank's tensors hold.
struct ShareSize {
  int64_t window;
  int64_t added;
  size_t games;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShareSize, window, added, games)

namespace {

constexpr FileFormat kCheckpointFormat = {"kalaha-checkpoint", 1};
// The file holds these as they are in memory.
static_assert(sizeof(Sample) == 32 && sizeof(Step) == 40 && sizeof(GameInFlight::Head) == 32);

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
  return items_of<T>(bytes);
}

std::vector<GameInFlight> read_games(const TensorFile& file, const std::string& suffix,
                                     size_t count) {
  const auto heads = read_items<GameInFlight::Head>(file, "selfplay.games" + suffix, count);
  const auto lengths = read_items<uint32_t>(file, "selfplay.lengths" + suffix, count);
  size_t total = 0;
  for (const uint32_t length : lengths) total += length;
  const auto steps = read_items<Step>(file, "selfplay.steps" + suffix, total);
  std::vector<GameInFlight> games;
  auto next = steps.begin();
  for (size_t i = 0; i < count; ++i) {
    games.push_back({heads[i], {next, next + lengths[i]}});
    next += lengths[i];
  }
  return games;
}

std::string suffix_of(size_t rank) { return rank == 0 ? "" : fmt::format(".{}", rank); }

Share read_share(const TensorFile& file, size_t rank, const ShareSize& size, const Config& config) {
  if (size.window < 1 || size.window > config.learner.window || size.added < 0) {
    throw InputError("its record of the ranks is damaged");
  }
  const auto stored = size_t(std::min(size.window, size.added));
  return {
      Replay(size.window, read_items<Sample>(file, "replay" + suffix_of(rank), stored), size.added),
      read_games(file, suffix_of(rank), size.games)};
}

/// A checksum shows only that a file is as it was written. What would index a table is checked too.
void check_sound(const RunState& state) {
  const Rules& rules = state.config.game.rules;
  const auto check = [&](Position position) {
    check_fits(rules, position);
    if (position.is_over()) throw InputError("it holds a position whose game is over");
  };
  const auto check_share = [&](const Replay& replay, const std::vector<GameInFlight>& games) {
    for (const Sample& sample : replay.samples()) check(sample.position);
    for (const GameInFlight& game : games) {
      check(game.head.position);
      for (const Step& step : game.steps) check(step.sample.position);
    }
    return std::ssize(games);
  };
  int64_t games = check_share(state.replay, state.games);
  for (const Share& share : state.other_shares) games += check_share(share.replay, share.games);
  for (const GameInFlight::Head& head : state.starts.weak_spots) check(head.position);
  if (games < 1 || state.progress.samples_owed > 1e3 * double(state.progress.positions))
    throw InputError("its progress record is damaged");
}

/// All of its numbers but the losses are counts or times.
template <class T>
void read_record(const std::string& text, T& record) {
  try {
    const auto is_count = [](int depth, nlohmann::json::parse_event_t /*event*/,
                             nlohmann::json& value) {
      constexpr int kDepthOfLosses = 3;
      if (depth > kDepthOfLosses || (depth < kDepthOfLosses && value.is_number() &&
                                     (value.get<double>() < 0 || value.get<double>() > 1e18))) {
        throw InputError("its progress record is damaged");
      }
      return true;
    };
    nlohmann::json::parse(text, is_count).get_to(record);
  } catch (const nlohmann::json::exception&) {
    throw InputError("its progress record is damaged");
  }
}

/// A state as tensors. They point into the state, and into this.
class StateFile {
 public:
  explicit StateFile(const RunState& state) {
    add_share(state.replay, state.games);
    for (const Share& share : state.other_shares) add_share(share.replay, share.games);
    for (const Path& folder : state.config.folders) folders_ += folder.string() + '\0';
    file_.metadata = {{"config", to_yaml(state.config)},
                      {"progress", nlohmann::json(state.progress).dump()},
                      {"ranks", nlohmann::json(sizes_).dump()},
                      {"steps", std::to_string(state.learner.steps)}};
    file_.tensors.insert({{"optimizer.first_moment", floats(state.learner.first_moment)},
                          {"optimizer.second_moment", floats(state.learner.second_moment)},
                          {"selfplay.weak_spots", records(state.starts.weak_spots)},
                          {"text.folders", records(folders_)},
                          {"text.games", records(state.kept_games)},
                          {"text.metrics", records(state.metrics)}});
  }

  std::vector<std::string_view> parts() { return serialize(file_, kCheckpointFormat, header_); }
  std::string whole() const { return serialize(file_, kCheckpointFormat); }

 private:
  struct FlatGames {
    std::vector<GameInFlight::Head> heads;
    std::vector<uint32_t> lengths;
    std::vector<Step> steps;
  };

  void add_share(const Replay& replay, const std::vector<GameInFlight>& games) {
    FlatGames& flat = games_.emplace_back();
    for (const GameInFlight& game : games) {
      flat.heads.push_back(game.head);
      flat.lengths.push_back(static_cast<uint32_t>(game.steps.size()));
      flat.steps.insert(flat.steps.end(), game.steps.begin(), game.steps.end());
    }
    const std::string suffix = suffix_of(sizes_.size());
    file_.tensors.insert({{"replay" + suffix, records(replay.samples())},
                          {"selfplay.games" + suffix, records(flat.heads)},
                          {"selfplay.lengths" + suffix, records(flat.lengths)},
                          {"selfplay.steps" + suffix, records(flat.steps)}});
    sizes_.push_back({replay.window(), replay.added(), games.size()});
  }

  TensorFile file_;
  std::deque<FlatGames> games_;
  std::vector<ShareSize> sizes_;
  std::string folders_;
  std::string header_;
};

}  // namespace

std::string pack_state(const RunState& state) { return StateFile(state).whole(); }

RunState unpack_state(std::string_view bytes, Model model) {
  const TensorFile file = parse_tensor_file(bytes, kCheckpointFormat);
  RunState state;
  std::vector<ShareSize> sizes;
  state.config = parse_stored_config(file.text("config"), "its config");
  read_record(file.text("progress"), state.progress);
  read_record(file.text("ranks"), sizes);
  if (model.games != state.progress.games || model.game != state.config.game ||
      model.shape != state.config.network) {
    throw InputError("its model and its state do not belong together");
  }
  const size_t weights = model.weights.size();
  state.learner = {std::move(model), read_items<float>(file, "optimizer.first_moment", weights),
                   read_items<float>(file, "optimizer.second_moment", weights),
                   parse_integer(file.text("steps"), 0, INT64_MAX)};
  if (sizes.empty()) throw InputError("its record of the ranks is empty");
  Share first = read_share(file, 0, sizes[0], state.config);
  state.replay = std::move(first.replay);
  state.games = std::move(first.games);
  for (size_t rank = 1; rank < sizes.size(); ++rank) {
    state.other_shares.push_back(read_share(file, rank, sizes[rank], state.config));
  }
  state.starts.weak_spots = read_items<GameInFlight::Head>(
      file, "selfplay.weak_spots",
      file.tensor("selfplay.weak_spots").bytes.size() / sizeof(GameInFlight::Head));
  state.metrics = file.tensor("text.metrics").bytes;
  if (file.tensors.contains("text.games")) state.kept_games = file.tensor("text.games").bytes;
  state.config.folders.clear();
  if (file.tensors.contains("text.folders")) {
    for (const std::string_view folder : words(file.tensor("text.folders").bytes, {"\0", 1}))
      state.config.folders.emplace_back(folder);
  }
  check_sound(state);
  return state;
}

void write_checkpoint(const Path& folder, const RunState& state) {
  make_folders(folder);
  write_atomically(folder / kModelFileName, {serialize(state.learner.model)});
  write_atomically(folder / kStateFileName, StateFile(state).parts());
}

RunState read_checkpoint(const Path& folder) {
  const std::string bytes = read_file(folder / kStateFileName, available_memory());
  return unpack_state(bytes, load_model(folder));
}

}  // namespace kalaha
