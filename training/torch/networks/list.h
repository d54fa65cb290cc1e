// A line for each type of network: its name, the function in its file that makes it, and any keys
// of its own, as {name, default, least, most, meaning}. Those stand here and not in its file,
// because `kalaha` reads configs without LibTorch.
#pragma once

// clang-format off
#define KALAHA_NETWORKS(NETWORK) \
  NETWORK("gated", make_gated) \
  NETWORK("mlp", make_mlp) \
  NETWORK("conv", make_conv, {"kernel", 3, 1, 7, "How many neighbouring pits a filter sees."}) \
  // The end of the list.
// clang-format on
