#include "bindings/python/module.h"

NB_MODULE(_core, module) {
  using namespace kalaha::python;
  // A program may well end while it still holds an agent.
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& failure, void* /*payload*/) {
    try {
      std::rethrow_exception(failure);
    } catch (const kalaha::InputError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });
  module.attr("VERSION") = KALAHA_VERSION;
  bind_games(module);
  bind_agents(module);
  bind_measures(module);
  bind_models(module);
  bind_training(module);
  bind_kernels(module);
  bind_runs(module);
  bind_command(module);
}
