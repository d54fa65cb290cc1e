// A training run as the terminal shows it: its progress, and its results.
#pragma once

#include "cli/json.h"
#include "training/trainer.h"

namespace kalaha {

std::string progress_line(const Trainer& trainer, const Metrics& latest);
/// For the user to paste.
std::string resume_command(const Trainer& trainer);

Json summary_json(const Trainer& trainer, bool with_matches);
void print_summary(const Trainer& trainer);

}  // namespace kalaha
