// The parts of `kalaha._core`. The package's Python files give it its public names and its manual.
// They hand numbers over as text, so that the command line's parsers judge them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "bindings/python/arrays.h"
#include "env/game_choice.h"
#include "models/shape.h"

namespace kalaha::python {

void bind_games(nb::module_& module);
void bind_agents(nb::module_& module);
void bind_measures(nb::module_& module);
void bind_models(nb::module_& module);
void bind_training(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_command(nb::module_& module);

/// No more games than this in one environment.
constexpr int kMostGames = 1 << 24;

inline std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes python_bytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

inline int parse_named(const char* name, const std::string& text, int low, int high) {
  return in_context(name, [&] { return parse_int(text, low, high); });
}

inline uint64_t parse_seed(const std::string& text) {
  return in_context("seed", [&] { return parse_integer(text, 0, INT64_MAX); });
}

/// A network's tensors by name and shape, in the order of its weights.
using Tensors = std::vector<std::pair<std::string, std::vector<int64_t>>>;

inline std::vector<Parameter> layout_from(const Tensors& tensors) {
  std::vector<Parameter> layout;
  for (const auto& [name, shape] : tensors) layout.push_back({name, shape, count_weights(layout)});
  return layout;
}

/// With no game, those who carry one decide.
inline GameOptions options_for(const std::optional<Game>& game) {
  return game ? exactly(*game) : GameOptions();
}

}  // namespace kalaha::python
