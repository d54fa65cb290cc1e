// The file in which a sweep keeps its judgement of a run.
#pragma once

#include "experiments/results/judgement.h"

namespace kalaha {

constexpr std::string_view kJudgementFileName = "result.json";

void write_judgement(const Path& run, const Judgement& judgement);
/// Nothing if the file is missing or damaged, since it can be made again. Throws InputError if a
/// later release wrote it.
std::optional<Judgement> read_judgement(const Path& run, const Game& game);

}  // namespace kalaha
