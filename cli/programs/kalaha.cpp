// `kalaha`. It does not link LibTorch, so it starts at once.
#include "cli/dispatch.h"
#include "models/libtorch.h"

int main(int argc, char** argv) {
  using namespace kalaha;
  run_in_libtorch = [](const Model& model, Batches /*batches*/) -> std::shared_ptr<const Network> {
    throw HandOver{fmt::format("run a network of the type {}", model.shape.type)};
  };
  return dispatch(argc, argv, {});
}
