// Which of the processor's instructions the vector code uses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kalaha {

/// In the environment, it names the newest set that may be used.
constexpr const char* kInstructionsVariable = "KALAHA_INSTRUCTIONS";

struct InstructionSet {
  std::string name;
  bool has_dot_product;  ///< One instruction sums the products of four pairs of bytes.
};

/// Tells Highway of the variable, the first time. Throws InputError if that names no set.
void apply_instruction_limit();
/// The version of a function, of those that Highway compiled, for `instruction_set`.
#define KALAHA_DISPATCH(function) (apply_instruction_limit(), HWY_DYNAMIC_DISPATCH(function))

/// The best that this processor has, within the limit.
InstructionSet instruction_set();

/// Those that this processor has, whatever the limit, the oldest first.
std::vector<std::string> usable_instruction_sets();

/// In place of the variable, for what is made from now on. Empty lifts the limit.
void hold_to_instruction_set(std::string_view name);

/// Whether a limit keeps any of this processor's sets from being used.
bool has_instruction_limit();
/// Whether the code that does not dispatch was compiled for a newer set than the limit.
bool is_compiled_beyond_limit();

}  // namespace kalaha
