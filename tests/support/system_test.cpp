#include <atomic>

#include "support/machine.h"
#include "support/thread_pool.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(ThreadPool, RunsEachSharedPartOnceBesideTheTasksAndPassesOnItsFailure) {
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

TEST(ThreadPool, RunsEachTaskOnceAndTheFirstOnTheCaller) {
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

TEST(ThreadPool, PassesAFailureOnAndCanBeUsedAgain) {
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

TEST(Files, OnlyOneHolderGetsAFoldersLock) {
  const Scratch folder;
  Descriptor first = try_lock_folder(folder.path());
  EXPECT_TRUE(first.is_open());
  EXPECT_FALSE(try_lock_folder(folder.path()).is_open());
  first = Descriptor();
  EXPECT_TRUE(try_lock_folder(folder.path()).is_open());
}

#ifdef __linux__
TEST(Machine, TheThreadBudgetRespectsTheAffinityMask) {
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
