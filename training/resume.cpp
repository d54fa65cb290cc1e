// How a trainer comes to be: for a new run, for one that resumes, or as a further rank of either.
#include "agents/search/tuned/tuned.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "training/cluster/sharing.h"
#include "training/storage/memory_check.h"
#include "training/storage/provenance.h"
#include "training/trainer.h"

namespace kalaha {

static std::unique_ptr<Learner> learner_that_fits(const Config& config,
                                                  const MakeLearner& make_learner,
                                                  Cluster& cluster) {
  std::unique_ptr<Learner> learner = make_learner(config, cluster);
  check_memory(config, footprint_of(*learner), available_memory());
  return learner;
}

static RunState first_state(const Config& config, const Learner& learner) {
  return initial_state(
      config, config.initial_model.empty() ? learner.untrained_model() : named_model(config));
}

std::unique_ptr<Trainer> Trainer::join(const MakeLearner& make_learner, Cluster& cluster) {
  RunState state = receive_share(cluster);
  std::unique_ptr<Learner> learner = make_learner(state.config, cluster);
  return std::make_unique<Trainer>(std::move(state), std::move(learner), ignore_notice, cluster);
}

std::unique_ptr<Trainer> Trainer::start(const Config& config, const Path& folder,
                                        const MakeLearner& make_learner, const Notify& warn,
                                        Cluster& cluster) {
  check_no_run_in(folder);
  std::unique_ptr<Learner> learner = learner_that_fits(config, make_learner, cluster);
  RunState state = first_state(config, *learner);
  in_context("network.init", [&] { learner->player(state.learner.model); });
  state.config.folders = {std::filesystem::current_path()};
  auto trainer = std::make_unique<Trainer>(std::move(state), std::move(learner), warn, cluster);
  trainer->start_contents_ = contents_to_start_from(config);
  trainer->folder_ = std::make_unique<RunFolder>(RunFolder::create(folder));
  return trainer;
}

std::unique_ptr<Trainer> Trainer::resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         const MakeLearner& make_learner, const Notify& warn,
                                         Cluster& cluster) {
  RunFolder locked = RunFolder::open(folder);
  std::optional<RunState> saved = locked.load(warn);
  const Config written =
      config_of_run(folder, read_run_config(folder), saved ? &saved->config : nullptr, warn);
  Config before = saved ? saved->config : written;
  Config config = amend_config(written, "", "", assignments);
  check_resumable(before, config);
  const bool same_suite = config.evaluation.suite == before.evaluation.suite;
  // A path that is named only now is the user's, from where they are.
  if (!same_suite || config.evaluation.opponents != before.evaluation.opponents ||
      config.evaluation.reference_opponent != before.evaluation.reference_opponent)
    before.folders.insert(before.folders.begin(), "");
  config.folders = before.folders = folders_on_resume(before.folders, folder);
  if (!same_suite || !path_exists(folder / kSuiteFileName))
    in_context("evaluation.suite", [&] { named_suite(config); });
  std::unique_ptr<Learner> learner = learner_that_fits(config, make_learner, cluster);

  RunState state = saved
                       ? std::move(*saved)
                       : in_context("network.init", [&] { return first_state(before, *learner); });
  in_context("cannot resume", [&] { learner->player(state.learner.model); });
  reconfigure(state, config);
  if (config.stop != before.stop && limit_reached(state) && !state.progress.finished) {
    warn("the run is already past the new limit, so it ends here");
  }
  auto trainer = std::make_unique<Trainer>(std::move(state), std::move(learner), warn, cluster);
  if (!saved) trainer->start_contents_ = contents_to_start_from(before);
  trainer->folder_ = std::make_unique<RunFolder>(std::move(locked));
  const std::string& suite = config.evaluation.suite;
  std::error_code ignored;
  if (!same_suite && !suite.empty() && !equivalent(Path(suite), folder / kSuiteFileName, ignored))
    remove(folder / kSuiteFileName, ignored);
  return trainer;
}

void Trainer::record_provenance() const {
  Provenance provenance = read_provenance(folder().path());
  // Rounds that came before any record were trained on hardware that is not known.
  if (provenance.hardware.empty() && state_.progress.rounds > 0) provenance.hardware.emplace();
  Hardware hardware = this_hardware(learner_->is_on_gpu(), threads() * cluster_.ranks());
  if (learner_->is_in_python()) hardware.processor += ", from Python";
  provenance.hardware.insert(hardware);
  Contents contents = contents_to_be_judged_by(state_.config);
  contents.insert(start_contents_.begin(), start_contents_.end());
  contents.merge(provenance.contents);
  write_provenance(folder().path(), {provenance.hardware, contents, kTunedEdition});
}

}  // namespace kalaha
