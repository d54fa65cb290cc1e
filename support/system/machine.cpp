#include "support/system/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <thread>

#include "support/text/numbers.h"
#include "support/text/text.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/sysctl.h>
#else
#include <sched.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kalaha {
namespace {

/// The folders whose limits bind this process: its own groups and those above them. A line of
/// /proc/self/cgroup is `NUMBER:CONTROLLERS:GROUP`. Version 1 has a tree for each set of
/// controllers, and version 2 one tree, for which the line names none.
std::vector<Path> control_groups(const Path& root) {
  const Path trees = root / "sys/fs/cgroup";
  std::vector<Path> groups = {trees, trees / "cpu", trees / "memory"};
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const size_t first = line.find(':');
    const size_t second = line.find(":/", first + 1);
    if (second == std::string::npos) continue;
    const std::string_view joined = std::string_view(line).substr(first + 1, second - first - 1);
    std::vector<std::string_view> names = words(joined, ",");
    names.push_back(joined);
    for (Path group = Path(line.substr(second + 1)).relative_path(); !group.empty();
         group = group.parent_path()) {
      for (const std::string_view tree : names) groups.push_back(trees / tree / group);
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

GroupLimits group_limits(const Path& root) {
  GroupLimits limits;
  const auto apply_quota = [&](double quota, double period) {
    if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, std::ceil(quota / period));
  };
  for (const Path& group : control_groups(root)) {
    apply_quota(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
    apply_quota(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (const double bytes = number_in(group / name); bytes > 0)
        limits.memory = std::min(limits.memory, bytes);
    }
  }
  return limits;
}

int available_threads() {
  double cores = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) cores = CPU_COUNT(&mask);
#endif
  return std::clamp(static_cast<int>(std::min(cores, group_limits().cores)), 1, kMaxThreads);
}

int parse_threads(std::string_view text) {
  return text == "auto" ? 0 : parse_int(text, 1, kMaxThreads);
}

uint64_t available_memory() {
  const double bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return static_cast<uint64_t>(std::min(bytes, group_limits().memory));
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

std::string processor_name() {
#ifdef __APPLE__
  std::array<char, 256> name = {};
  size_t size = name.size() - 1;
  sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0);
  return name.data();
#else
  // Clouds give many models one name, so the numbers come too. Arm has only the last two.
  constexpr std::array kFields = {"model name", "cpu family", "model", "CPU implementer",
                                  "CPU part"};
  std::vector<std::string> parts;
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line) && !line.empty();) {
    const std::vector<std::string_view> fact = split(line, ":");
    if (fact.size() < 2 || std::ranges::count(kFields, fact[0]) == 0) continue;
    if (fact[0] == kFields[0]) {
      parts.emplace(parts.begin(), fact[1]);
    } else {
      parts.push_back(fmt::format("{} {}", fact[0], fact[1]));
    }
  }
  return join(parts, ", ");
#endif
}

std::vector<int> allowed_cores() {
  std::vector<int> cores;
#ifdef __linux__
  cpu_set_t mask;
  const bool known = sched_getaffinity(0, sizeof mask, &mask) == 0;
  for (int core = 0; known && core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores.push_back(core);
  }
#endif
  return cores.empty() ? std::vector{0} : cores;
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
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

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

}  // namespace kalaha
