// The folder of a run: who may write to it, and which checkpoints it keeps.
#pragma once

#include <optional>

#include "support/notify.h"
#include "support/system/locks.h"
#include "training/run_state.h"

namespace kalaha {

constexpr std::string_view kConfigFileName = "config.yaml";
constexpr std::string_view kMetricsFileName = "metrics.jsonl";
constexpr std::string_view kReportFileName = "report.html";
constexpr std::string_view kSuiteFileName = "suite.tsv";
constexpr std::string_view kKeptGamesFileName = "self-play.tsv";
constexpr std::string_view kEventsFolderName = "tensorboard";

/// The newest checkpoints can be resumed from; older ones keep only their model.
constexpr size_t kResumableCheckpoints = 3;

/// Holds the folder's lock for as long as it lives.
class RunFolder {
 public:
  /// Throws InputError if `path` already holds a run.
  static RunFolder create(const Path& path);
  /// Throws InputError if `path` holds no run, or another process is training there.
  static RunFolder open(const Path& path);
  /// For a folder that a sweep owns, whatever is in it.
  static RunFolder open_or_create(const Path& path);

  const Path& path() const { return path_; }

  void save_config(const Config& config) const;
  /// Adds a checkpoint, which appears whole or not at all, then updates the model and thins.
  void save(const RunState& state) const;

  /// The newest whole checkpoint; nothing if the run was killed before its first. Damaged newer
  /// ones are renamed `*.damaged`, with a warning. Throws InputError if none is whole.
  std::optional<RunState> load(const Notify& warn) const;

  /// Oldest first.
  std::vector<Path> checkpoints() const;

 private:
  explicit RunFolder(Path path);
  void thin(size_t keep) const;

  Path path_;
  std::optional<FolderLock> lock_;
};

/// The folders of a run's models, in order of name. It takes no lock.
std::vector<Path> checkpoints_in(const Path& run);

class RunExists : public InputError {
 public:
  using InputError::InputError;
};

/// A free name under runs/, from the config's name and the time.
Path new_run_folder(const Path& config_file);
/// Throws InputError if a new run may not start in `path`; RunExists if one is there.
void check_no_run_in(const Path& path);
/// The text of a run's config; empty if it has no keys, or is gone. Throws InputError if `path`
/// holds no run.
std::string read_run_config(const Path& path);
/// That text, with what it lacks taken from a checkpoint's config, if there is one, and a warning.
Config config_of_run(const Path& path, const std::string& yaml, const Config* saved,
                     const Notify& warn);
/// The newest whole one. It takes no lock.
std::optional<RunState> newest_checkpoint(const Path& run);

/// Of checkpoints at these rounds, the one whose loss leaves the smallest gap. The first and the
/// resumable ones are never chosen.
size_t least_missed(const std::vector<int64_t>& rounds);

}  // namespace kalaha
