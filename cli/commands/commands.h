// The commands, one file each. A command reads its options, calls the library and prints.
#pragma once

#include "cli/invocation.h"

namespace kalaha {

// Each returns the exit status.
int run_train(Invocation& call);
int run_sweep(Invocation& call);
int run_eval(Invocation& call);
int run_tournament(Invocation& call);
int run_export(Invocation& call);
int run_play(Invocation& call);
int run_analyze(Invocation& call);
int run_solve(Invocation& call);
int run_certify(Invocation& call);
int run_suite(Invocation& call);
int run_replay(Invocation& call);
int run_review(Invocation& call);
int run_report(Invocation& call);
int run_config(Invocation& call);
int run_perft(Invocation& call);
int run_bench(Invocation& call);
int run_completion(Invocation& call);

}  // namespace kalaha
