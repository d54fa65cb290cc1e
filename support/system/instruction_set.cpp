#include "support/system/instruction_set.h"

#include "support/system/vector_targets.h"
// After vector_targets.h, which chooses the sets.
#include <hwy/targets.h>

#include <array>
#include <atomic>

#include "support/mapped.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

#if HWY_ARCH_X86
#include <cpuid.h>
#elif HWY_ARCH_ARM_A64 && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace kalaha {
namespace {

/// Highway's targets are bits, of which a lower one is newer. It has none for the dot products.
struct Candidate {
  std::string name;
  int64_t newest_target;
  bool has_dot_product;
  bool is_usable;
};

std::vector<Candidate> find_candidates() {
#if HWY_ARCH_X86
  const auto has = [all = hwy::SupportedTargets()](int64_t target) { return (all & target) != 0; };
  const auto features = [](unsigned page) {
    std::array<unsigned, 4> words = {};
    __get_cpuid_count(7, page, &words[0], &words[1], &words[2], &words[3]);
    return words;
  };
  return {{"sse2", HWY_SSSE3, false, true},
          {"sse4", HWY_SSE4, false, has(HWY_SSE4)},
          {"avx2", HWY_AVX2, false, has(HWY_AVX2)},
          {"avx-vnni", HWY_AVX2, true, has(HWY_AVX2) && (features(1)[0] >> 4 & 1) != 0},
          {"avx512", HWY_AVX3, false, has(HWY_AVX3)},
          {"avx512-vnni", HWY_AVX3_DL, true, has(HWY_AVX3) && (features(0)[2] >> 11 & 1) != 0}};
#elif HWY_ARCH_ARM_A64 && defined(__linux__)
  return {{"neon", 1, false, true},
          {"neon-dot", 1, true, (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0}};
#elif HWY_ARCH_ARM_A64 && defined(__APPLE__)
  return {{"neon", 1, false, true}, {"neon-dot", 1, true, true}};
#else
  return {{"generic", 1, false, true}};
#endif
}

const std::vector<Candidate>& candidates() {
  static const std::vector<Candidate> all = find_candidates();
  return all;
}

size_t hold_to(std::string_view name) {
  const std::vector<std::string> names = mapped(candidates(), &Candidate::name);
  size_t best = name.empty() ? names.size() - 1 : parse_choice(name, names);
  while (!candidates()[best].is_usable) --best;
#if HWY_ARCH_X86
  hwy::DisableTargets(candidates()[best].newest_target - 1);
#endif
  return best;
}

std::atomic<size_t>& chosen() {
  static std::atomic<size_t> index = in_context(
      kInstructionsVariable, [] { return hold_to(environment_variable(kInstructionsVariable)); });
  return index;
}

}  // namespace

void apply_instruction_limit() { chosen(); }

InstructionSet instruction_set() {
  const Candidate& set = candidates()[chosen()];
  return {set.name, set.has_dot_product};
}

std::vector<std::string> usable_instruction_sets() {
  std::vector<std::string> names;
  for (const Candidate& candidate : candidates()) {
    if (candidate.is_usable) names.push_back(candidate.name);
  }
  return names;
}

void hold_to_instruction_set(std::string_view name) {
  std::atomic<size_t>& index = chosen();
  index = hold_to(name);
}

bool has_instruction_limit() { return instruction_set().name != usable_instruction_sets().back(); }

bool is_compiled_beyond_limit() {
#if defined(__AVX512F__)
  constexpr int64_t kCompiled = HWY_AVX3;
#elif defined(__AVX2__)
  constexpr int64_t kCompiled = HWY_AVX2;
#elif defined(__SSE4_2__)
  constexpr int64_t kCompiled = HWY_SSE4;
#else
  constexpr int64_t kCompiled = HWY_SCALAR;
#endif
  return kCompiled < candidates()[chosen()].newest_target;
}

}  // namespace kalaha
