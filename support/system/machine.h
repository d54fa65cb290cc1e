// What this process may use of the machine.
#pragma once

#include <cmath>
#include <cstdint>

#include "support/system/files.h"

namespace kalaha {

constexpr int kMaxThreads = 1024;

/// What the control groups of a container, of Slurm or of systemd allow.
struct GroupLimits {
  double cores = HUGE_VAL;
  double memory = HUGE_VAL;
};
/// `root` is where `proc/` and `sys/` lie.
GroupLimits group_limits(const Path& root = "/");

/// Cores, less what the affinity mask and the container's quota withhold.
int available_threads();
/// Reads a number of threads; 0 for `auto`.
int parse_threads(std::string_view text);
/// Bytes of physical memory, or the container's limit if that is lower.
uint64_t available_memory();
/// The most memory that this process has held, in bytes.
uint64_t peak_memory();
/// Empty if it is not set.
std::string environment_variable(const char* name);
Path executable_path();
std::string machine_name();
/// The make and model of the processor.
std::string processor_name();
/// The numbers of the cores in the affinity mask. Just 0 where there is no such mask.
std::vector<int> allowed_cores();

/// Each learning step frees and takes the same tensors. Left to itself, the allocator would hand
/// that memory back to the system and fault it in again every time.
void keep_freed_memory();

}  // namespace kalaha
