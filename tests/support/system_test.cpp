#include <atomic>
#include <map>

#include "support/system/machine.h"
#include "support/thread_pool.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

THREADED_TEST(ThreadPool, RunsEachSharedPartOnceBesideTheTasksAndPassesOnItsFailure) {
  ThreadPool pool(3);
  std::array<int, 40> tasks = {};
  std::array<int, 5> parts = {};
  pool.run(40, [&](int task, int /*worker*/) {
    ++tasks[task];
    for (int step = 0; task == 0 && step < 100; ++step)
      pool.share(5, [&](int part) { ++parts[part]; });
  });
  EXPECT_EQ(std::count(tasks.begin(), tasks.end(), 1), 40);
  EXPECT_EQ(std::count(parts.begin(), parts.end(), 100), 5);
  const auto failing = [&](int /*task*/, int /*worker*/) {
    pool.share(4, [](int part) { throw InputError("part {}", part); });
  };
  EXPECT_TRUE(refuses([&] { pool.run(1, failing); }, {"part"}));
}

THREADED_TEST(ThreadPool, RunsEachTaskOnceAndTheFirstOnTheCaller) {
  ThreadPool pool(4);
  for (int count = 1; count < 200; ++count) {
    std::vector<int> runs(count);
    std::thread::id first;
    pool.run(count, [&](int index, int /*worker*/) {
      ++runs[index];
      if (index == 0) first = std::this_thread::get_id();
    });
    ASSERT_EQ(runs, std::vector<int>(count, 1));
    ASSERT_EQ(first, std::this_thread::get_id());
  }
}

THREADED_TEST(ThreadPool, PassesAFailureOnAndCanBeUsedAgain) {
  ThreadPool pool(3);
  const auto fail = [](int index, int /*worker*/) {
    if (index == 7) throw InputError("seven");
  };
  EXPECT_TRUE(refuses([&] { pool.run(50, fail); }, {"seven"}));
  std::atomic<int> runs{0};
  pool.run(50, [&](int /*index*/, int /*worker*/) { ++runs; });
  EXPECT_EQ(runs, 50);
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const Scratch folder;
  make_folders(folder / "taken/inside");
  EXPECT_THROW(write_atomically(folder / "taken", {"text"}), RunError);
  EXPECT_EQ(list_folder(folder.path()), std::vector{folder / "taken"});
}

TEST(Files, AFilePastTheLimitIsRefusedEvenIfItHasNoSize) {
  const Scratch folder;
  EXPECT_EQ(read_file(folder.write("five", "12345"), 5), "12345");
  EXPECT_TRUE(refuses([&] { read_file(folder / "five", 4); }, {"limit"}));
  EXPECT_TRUE(refuses([&] { read_file("/dev/zero", 100'000); }, {"limit"}));
}

TEST(Machine, TheLimitsAreThoseOfTheProcesssOwnControlGroupsInEitherVersion) {
  const auto limits_in = [](const std::map<std::string, std::string>& files) {
    const Scratch root;
    for (const auto& [name, text] : files) {
      make_folders((root / name).parent_path());
      root.write(name, text);
    }
    const GroupLimits limits = group_limits(root.path());
    return std::pair(limits.cores, limits.memory);
  };
  EXPECT_EQ(limits_in({{"proc/self/cgroup",
                        "9:memory:/slurm/job_7/step_0\n4:cpu,cpuacct:/a:b.service\n0::/\n"},
                       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                       {"sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "4096\n"},
                       {"sys/fs/cgroup/memory/slurm/job_8/memory.limit_in_bytes", "1\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/a:b.service/cpu.cfs_quota_us", "250000\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/a:b.service/cpu.cfs_period_us", "100000\n"}}),
            std::pair(3.0, 4096.0));
  EXPECT_EQ(limits_in({{"proc/self/cgroup", "0::/a/b\n"},
                       {"sys/fs/cgroup/a/cpu.max", "200000 100000\n"},
                       {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"},
                       {"sys/fs/cgroup/a/b/memory.max", "8192\n"}}),
            std::pair(2.0, 8192.0));
}

#ifdef __linux__
THREADED_TEST(Machine, TheThreadBudgetRespectsTheAffinityMask) {
  std::thread([] {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    ASSERT_EQ(sched_setaffinity(0, sizeof mask, &mask), 0);
    EXPECT_EQ(available_threads(), 1);
  }).join();
}
#endif

}  // namespace
}  // namespace kalaha
