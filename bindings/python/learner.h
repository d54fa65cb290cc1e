// The learner of a wheel, which has no LibTorch: each step is taken by the installed PyTorch.
#pragma once

#include "bindings/python/module.h"
#include "training/learner.h"

namespace kalaha::python {

/// What the user has brought.
struct UsersCode {
  bool has_module = false;
  bool has_loss = false;
};

/// For work under `run_here` or `run_aside`. `make` takes the config's settings as JSON, and gives
/// a `Learner` of kalaha/_learner.py.
std::unique_ptr<Learner> make_python_learner(const Config& config, nb::handle make,
                                             UsersCode given);

}  // namespace kalaha::python
