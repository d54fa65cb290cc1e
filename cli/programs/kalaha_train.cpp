// `kalaha-train`: the same program with LibTorch. `kalaha` hands over whatever needs that.
#include "cli/dispatch.h"
#include "training/torch/backend.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Each learning step frees and takes the same tensors. Left to itself, the allocator would hand
  // that memory back to the system and fault it in again every time.
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  kalaha::run_in_libtorch = kalaha::module_on_cpu;
  return kalaha::dispatch(argc, argv, {kalaha::make_torch_learner, kalaha::join_cluster});
}
