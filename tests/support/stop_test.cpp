#include "support/stop.h"

#include "support/thread_pool.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

[[noreturn]] void work_forever() {
  while (true) throw_if_stopped();
}

TEST(Stop, ADeadlineEndsOnlyTheWorkThatItWasSetFor) {
  EXPECT_TRUE(within(Deadline(1000), [] { EXPECT_FALSE(within(Deadline(1e-3), work_forever)); }));
  EXPECT_FALSE(within(Deadline(1e-3), [] {
    within(Deadline(1000), work_forever);
    ADD_FAILURE() << "the inner limit took the outer one for its own";
  }));
  EXPECT_NO_THROW(throw_if_stopped());
}

THREADED_TEST(Stop, ADeadlineReachesThePoolsThreadsAndThenLeavesThem) {
  ThreadPool pool(3);
  std::atomic<int> started{0};
  const auto all_at_once = [&](int /*task*/, int /*worker*/) {
    for (++started; started < 3;) std::this_thread::yield();
    work_forever();
  };
  EXPECT_FALSE(within(Deadline(1e-3), [&] { pool.run(3, all_at_once); }));
  EXPECT_NO_THROW(pool.run(300, [](int /*task*/, int /*worker*/) { throw_if_stopped(); }));
}

THREADED_TEST(Stop, ASupervisorStopsItsOwnWorkOnEveryThreadAndThroughEveryDeadline) {
  struct Impatient : Supervisor {
    std::atomic<int> started{0};
    bool wants_stop() override { return started == 3; }
  } supervisor;
  ThreadPool pool(3);
  const auto task = [&](int /*task*/, int /*worker*/) {
    ++supervisor.started;
    within(Deadline(1000), work_forever);
  };
  {
    const SupervisorScope scope(&supervisor);
    EXPECT_THROW(pool.run(3, task), Interrupted);
  }
  EXPECT_NO_THROW(pool.run(300, [](int /*task*/, int /*worker*/) { throw_if_stopped(); }));
}

TEST(Stop, ASignalPassesEveryDeadlineAndFinishedWorkComesAlong) {
  int kept = 0;
  const auto count = [] {
    int done = 0;
    const auto work = [&] {
      for (;; throw_if_stopped()) stop_requested = ++done == 7;
    };
    return keeping(work, [&] { return done; });
  };
  EXPECT_THROW(within(Deadline(1000), [&] { keep_in(kept, count); }), Interrupted);
  stop_requested = false;
  EXPECT_EQ(kept, 7);
}

}  // namespace
}  // namespace kalaha
