#include "support/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <thread>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sched.h>
#endif

namespace kalaha {
namespace {

/// The folders whose control-group limits bind this process: its own group and those above it.
std::vector<Path> control_groups() {
  const Path root = "/sys/fs/cgroup";
  std::vector<Path> groups = {root, root / "cpu", root / "memory"};
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    for (Path group = line.substr(4); !group.empty(); group = group.parent_path()) {
      groups.push_back(root / group);
    }
  }
  return groups;
}

/// The number at `place` in a control file; 0 where the file is missing or says "max".
double number_in(const Path& path, int place = 0) {
  std::ifstream file(path);
  double number = 0;
  for (int i = 0; i <= place; ++i) file >> number;
  return file ? number : 0;
}

}  // namespace

int available_threads() {
  double cores = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) cores = CPU_COUNT(&mask);
#endif
  const auto apply_quota = [&](double quota, double period) {
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  };
  for (const Path& group : control_groups()) {
    apply_quota(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
    apply_quota(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  }
  return std::clamp(static_cast<int>(cores), 1, kMaxThreads);
}

uint64_t available_memory() {
  double bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  for (const Path& group : control_groups()) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (const double limit = number_in(group / name); limit > 0) bytes = std::min(bytes, limit);
    }
  }
  return static_cast<uint64_t>(bytes);
}

uint64_t peak_memory() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return static_cast<uint64_t>(usage.ru_maxrss);
#else
  return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
#endif
}

std::string machine_name() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string allowed_cores() {
#ifdef __linux__
  std::array<cpu_set_t, 1> mask = {};
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) return std::string(bytes_of(mask));
#endif
  return "";
}

Path executable_path() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

}  // namespace kalaha
