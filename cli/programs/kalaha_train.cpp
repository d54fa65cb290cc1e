// `kalaha-train`: the same program with LibTorch. `kalaha` hands over whatever needs that.
#include "cli/dispatch.h"
#include "support/system/machine.h"
#include "training/torch/backend.h"

int main(int argc, char** argv) {
  kalaha::keep_freed_memory();
  kalaha::run_in_libtorch = kalaha::module_on_cpu;
  return kalaha::dispatch(argc, argv, {kalaha::make_torch_learner, kalaha::join_cluster});
}
