// The models, programs and suites that a config names, found through its folders.
#pragma once

#include <map>

#include "agents/naming/agent_spec.h"
#include "env/files/suite.h"
#include "training/config.h"

namespace kalaha {

// Each throws InputError if what is named is missing, or is for another game.

/// One of `evaluation.opponents`.
AgentSpec named_opponent(const Config& config, const std::string& name);
/// `evaluation.reference_opponent`, and what the metrics call it.
AgentSpec named_reference_opponent(const Config& config);
std::string reference_label(const Config& config);
/// `network.init`, made over to the config's rules and stones. It must have the config's pits, and
/// unless it is a shipped one, its shape.
Model named_model(const Config& config);
bool asks_for_reference(const Config& config);
/// The file that `evaluation.suite` names. Empty for `auto`, the reference and none.
Suite named_suite(const Config& config);

/// A name can stay while its file changes. So for each setting that names a model, a program or a
/// suite, such as `network.init=base`, this has a checksum of what is there now.
using Contents = std::map<std::string, uint32_t>;
Contents contents_to_start_from(const Config& config);
Contents contents_to_be_judged_by(const Config& config);
/// Those two, with the baselines and the suite of the curves.
Contents all_contents(const Config& config);
/// A setting that both have, with different contents; empty if there is none.
std::string first_change(const Contents& before, const Contents& now);

/// Where the paths of a run are looked for as it resumes: in the folders that it has `known`, in
/// the current one, and then in those that hold the run, in case all was moved together.
SearchPath folders_on_resume(SearchPath known, const Path& run);

}  // namespace kalaha
