// The instruction sets that vector code is compiled for. Include this before any Highway header.
#pragma once

// One-lane code cannot widen pairs of lanes, so old compilers must use the emulated vectors too.
#define HWY_BROKEN_EMU128 0

// Highway 1.0 refuses a file that is compiled for this set, unless it is asked for.
#ifdef __AVX512VNNI__
#define HWY_WANT_AVX3_DL
#endif

#include <hwy/detect_compiler_arch.h>

// Left out: sets that add nothing that is used here, and those whose vectors have no fixed size.
#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3_DL - 1))
#else
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
