// `kalaha-train`: the same program with the learner. `kalaha` hands `train` and `bench` over to it.
#include "cli/dispatch.h"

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
  return kalaha::dispatch(argc, argv, {kalaha::make_torch_learner, kalaha::join_cluster});
}
