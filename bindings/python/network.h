// A Python function as a network, and samples as arrays.
#pragma once

#include "bindings/python/module.h"
#include "models/network.h"
#include "training/replay.h"

namespace kalaha::python {

/// `function` takes rows of positions, and gives float32 arrays: the logits, the values, and the
/// doubts or None. The package keeps it alive. It is called as `in_python` does.
std::shared_ptr<const Network> callback_network(nb::handle function, const Rules& rules,
                                                ValueKind kind, bool has_doubt);

inline ValueKind parse_value_kind(const std::string& text) {
  return in_context("value", [&] { return ValueKind(parse_choice(text, value_kind_names())); });
}

/// The positions, the legal moves, the policies, and the values in the user's units.
using SampleArrays = std::tuple<Array<uint8_t>, Array<bool>, Array<float>, Array<float>>;
SampleArrays arrays_of(const Rules& rules, ValueKind kind, std::span<const Sample> samples);

}  // namespace kalaha::python
