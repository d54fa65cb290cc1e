// The `kalaha` command of a wheel: the program's own commands, with PyTorch for a learner.
#include "bindings/python/caller.h"
#include "bindings/python/learner.h"
#include "cli/dispatch.h"
#include "support/mapped.h"
#include "support/system/machine.h"

namespace kalaha::python {
namespace {

constexpr const char* kNoTorch = "PyTorch is not installed; `pip install torch` gets it";

/// `make` is None if there is no PyTorch.
int run_as_command(const std::vector<nb::bytes>& given, const std::vector<Path>& again,
                   nb::handle make) {
  std::vector<std::string> words = mapped(given, string_of);
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());

  Backends backends = {
      .join_cluster = [](void (* /*give_up*/)(int)) -> Cluster& { return alone(); },
      .host = Host{mapped(again, [](const Path& word) { return word.string(); }), kNoTorch}};
  if (!make.is_none()) {
    backends.make_learner = [make](const Config& config, Cluster& /*cluster*/) {
      prepare_for_libtorch();
      keep_freed_memory();
      return make_python_learner(config, make, {});
    };
  }
  int status = 0;
  run_here([&] { status = dispatch(int(argv.size()), argv.data(), backends); });
  return status;
}

}  // namespace

void bind_command(nb::module_& module) {
  module.attr("NO_TORCH") = kNoTorch;
  module.def("run_as_command", &run_as_command, nb::arg("words"), nb::arg("again"),
             nb::arg("make").none());
}

}  // namespace kalaha::python
