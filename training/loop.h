// The training loop.
#pragma once

#include "training/trainer.h"

namespace kalaha {

/// Until the trainer says that a limit is reached. A stop or a failure is thrown.
void train(Trainer& trainer, RunState& state, Learner& learner, ThreadPool& pool);

}  // namespace kalaha
