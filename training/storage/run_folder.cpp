#include "training/storage/run_folder.h"

#include <algorithm>
#include <ctime>

#include "support/config/yaml_tree.h"
#include "support/formats/tensor_file.h"
#include "support/mapped.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/storage/checkpoint.h"
#include "training/storage/provenance.h"
#include "training/storage/status.h"

namespace kalaha {
namespace {

constexpr std::string_view kCheckpointsFolderName = "checkpoints";
constexpr std::string_view kPrefix = "round-";
constexpr std::string_view kFormatLine = "# format: kalaha-run ";
constexpr std::string_view kRunFormat = "1";

std::optional<int64_t> round_of(const Path& checkpoint) {
  const std::string name = checkpoint.filename().string();
  const bool numbered = name.starts_with(kPrefix) && name.size() > kPrefix.size() &&
                        name.size() < 24 &&
                        std::all_of(name.begin() + kPrefix.size(), name.end(), is_digit);
  return numbered ? std::optional<int64_t>(std::stoll(name.substr(kPrefix.size()))) : std::nullopt;
}

void set_aside(const Path& checkpoint) {
  Path aside = checkpoint;
  for (aside += ".damaged"; path_exists(aside);) aside += "-again";
  rename_durably(checkpoint, aside);
}

}  // namespace

Path new_run_folder(const Path& config_file) {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> stamp{};
  const size_t length =
      std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
  std::string stem = config_file.stem().string();
  std::replace(stem.begin(), stem.end(), ':', '-');
  const std::string base = fmt::format("runs/{}-{}", stem, std::string_view(stamp.data(), length));
  Path folder = base;
  for (int copy = 2; path_exists(folder); ++copy) folder = fmt::format("{}-{}", base, copy);
  return folder;
}

void check_no_run_in(const Path& path) {
  if (path_exists(path) && !is_folder(path))
    throw InputError("{} is a file, not a folder", show(path));
  for (const std::string_view name :
       {kConfigFileName, kModelFileName, kMetricsFileName, kCheckpointsFolderName, kReportFileName,
        kSuiteFileName, kKeptGamesFileName, kEventsFolderName, kProvenanceFileName,
        kStatusFileName}) {
    if (path_exists(path / name)) {
      throw RunExists("{} already holds a run (it has {})", show(path), name);
    }
  }
}

std::string read_run_config(const Path& path) {
  const bool has_file = path_exists(path / kConfigFileName);
  std::string yaml = has_file ? read_file(path / kConfigFileName, kMaxYamlBytes) : "";
  if (yaml.starts_with(kFormatLine)) {
    const std::string_view version =
        split(std::string_view(yaml).substr(kFormatLine.size()), "\r\n")[0];
    if (version != kRunFormat && !version.empty()) {
      throw InputError("{} has format version {}, and needs a newer kalaha", show(path),
                       quote(version));
    }
  }
  // A power cut can leave a file full of zeros.
  if (yaml.find_first_not_of('\0') == std::string::npos ||
      parse_yaml(yaml, show(path / kConfigFileName)).kind == YamlNode::Kind::kEmpty) {
    yaml.clear();
  }
  if (yaml.empty() && checkpoints_in(path).empty()) {
    throw InputError("{} is not a run folder: it has {} {} and no checkpoint", show(path),
                     has_file ? "an empty" : "no", kConfigFileName);
  }
  return yaml;
}

Config config_of_run(const Path& path, const std::string& yaml, const Config* saved,
                     const Notify& warn) {
  const std::string name = show(path / kConfigFileName);
  if (saved == nullptr && yaml.empty())
    throw InputError("{} is missing or empty, and no whole checkpoint has a copy of it", name);
  Config alone = parse_stored_config(yaml, name);
  if (saved == nullptr) return alone;
  Config config = amend_config(*saved, yaml, name);
  if (yaml.empty()) {
    warn(fmt::format("{} is missing or empty; using the checkpoint's config", name));
  } else if (to_yaml(config) != to_yaml(alone)) {
    warn(fmt::format("{} lacks some keys; they keep their values from the checkpoint's config",
                     name));
  }
  return config;
}

std::optional<RunState> newest_checkpoint(const Path& run) {
  const std::vector<Path> all = checkpoints_in(run);
  for (auto checkpoint = all.rbegin(); checkpoint != all.rend(); ++checkpoint) {
    try {
      return read_checkpoint(*checkpoint);
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

RunFolder::RunFolder(Path path) : path_(std::move(path)), lock_(FolderLock::try_take(path_)) {
  if (!lock_) throw InputError("another process is already training in {}", show(path_));
  for (const Path& folder : {path_, path_ / kCheckpointsFolderName, path_ / kEventsFolderName}) {
    remove_partial_files(folder);
  }
}

RunFolder RunFolder::create(const Path& path) {
  check_no_run_in(path);
  make_folders(path);
  RunFolder folder(path);
  check_no_run_in(path);  // Again, now that no other process can get in between.
  return folder;
}

RunFolder RunFolder::open(const Path& path) {
  read_run_config(path);
  return RunFolder(path);
}

RunFolder RunFolder::open_or_create(const Path& path) {
  make_folders(path);
  return RunFolder(path);
}

void RunFolder::save_config(const Config& config) const {
  write_atomically(path_ / kConfigFileName, {kFormatLine, kRunFormat, "\n", to_yaml(config)});
}

std::vector<Path> checkpoints_in(const Path& run) {
  std::vector<Path> found = list_folder(run / kCheckpointsFolderName);
  // The others are partial or damaged.
  std::erase_if(found, [](const Path& entry) {
    return entry.filename().string().find('.') != std::string::npos;
  });
  return found;
}

std::vector<Path> RunFolder::checkpoints() const {
  std::vector<Path> found = checkpoints_in(path_);
  std::erase_if(found, [](const Path& entry) { return !round_of(entry); });
  return found;
}

void RunFolder::save(const RunState& state) const {
  const Path all = path_ / kCheckpointsFolderName;
  const Path target = all / fmt::format("{}{:09}", kPrefix, state.progress.rounds);
  try {
    if (path_exists(target)) {
      // The same round has the same model, so replacing the files one by one is safe.
      write_checkpoint(target, state);
    } else {
      write_checkpoint(all / ".partial-new", state);
      rename_durably(all / ".partial-new", target);
    }
  } catch (const RunError&) {
    remove_partial_files(all);
    throw;
  }
  write_atomically(path_ / kModelFileName, {serialize(state.learner.model)});
  thin(static_cast<size_t>(state.config.checkpoints_kept));
}

size_t least_missed(const std::vector<int64_t>& rounds) {
  const auto gap = [&](size_t i) { return rounds[i + 1] - rounds[i - 1]; };
  size_t chosen = 1;
  for (size_t i = 2; i + kResumableCheckpoints < rounds.size(); ++i) {
    if (gap(i) < gap(chosen)) chosen = i;
  }
  return chosen;
}

void RunFolder::thin(size_t keep) const {
  std::vector<Path> kept = checkpoints();
  while (kept.size() > keep) {
    const auto rounds = mapped(kept, [](const Path& one) { return round_of(one).value_or(0); });
    const auto dropped = kept.begin() + static_cast<ptrdiff_t>(least_missed(rounds));
    rename_durably(*dropped, dropped->parent_path() / ".partial-old");
    remove_partial_files(dropped->parent_path());
    kept.erase(dropped);
  }
  for (size_t i = 0; i + kResumableCheckpoints < kept.size(); ++i) {
    std::error_code ignored;
    std::filesystem::remove(kept[i] / kStateFileName, ignored);
    remove_partial_files(kept[i]);
  }
}

std::optional<RunState> RunFolder::load(const Notify& warn) const {
  const std::vector<Path> all = checkpoints();
  if (all.empty() && !path_exists(path_ / kModelFileName)) return std::nullopt;
  std::vector<std::string> faults;
  for (auto checkpoint = all.rbegin(); checkpoint != all.rend(); ++checkpoint) {
    try {
      RunState state = read_checkpoint(*checkpoint);
      for (const std::string& fault : faults)
        warn(fmt::format("{}; falling back to {}", fault, show(*checkpoint)));
      std::for_each(all.rbegin(), checkpoint, set_aside);
      return state;
    } catch (const NewerFormat& error) {
      throw InputError("cannot resume from {}: {}", show(*checkpoint), error.what());
    } catch (const InputError& error) {
      faults.push_back(
          fmt::format("the checkpoint {} is damaged: {}", show(*checkpoint), error.what()));
    }
  }
  throw InputError("{} has no whole checkpoint{}; network.init can start a new run from its model",
                   show(path_), faults.empty() ? "" : fmt::format(" ({})", faults[0]));
}

}  // namespace kalaha
