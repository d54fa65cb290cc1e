// The models, programs and suites that a config names, found through its folders.
#pragma once

#include "agents/agent_spec.h"
#include "evaluation/suite.h"
#include "training/config.h"

namespace kalaha {

// Each throws InputError if what is named is missing, or is for another game.

/// One of `evaluation.opponents`.
AgentSpec named_opponent(const Config& config, const std::string& name);
/// `network.init`, made over to the config's rules and stones. It must have the config's pits, and
/// unless it is a shipped one, its shape.
Model named_model(const Config& config);
bool asks_for_reference(const Config& config);
/// The file that `evaluation.suite` names. Empty for `auto`, the reference and none.
Suite named_suite(const Config& config);

/// Where the paths of a run are looked for as it resumes: in the folders that it has `known`, in
/// the current one, and then in those that hold the run, in case all was moved together.
SearchPath folders_on_resume(SearchPath known, const Path& run);

}  // namespace kalaha
