// Locks and children, also across a fork.
#include "support/system/locks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/system/child_process.h"
#include "tests/helpers.h"

namespace {
int flock_error = 0;
int last_locked = -1;
}  // namespace

#pragma GCC diagnostic ignored "-Wshadow"  // The system has a struct of this name too.

/// Stands in for the system's, as a file system may that has no locks.
extern "C" int flock(int descriptor, int operation) noexcept {
  static const auto real = reinterpret_cast<int (*)(int, int)>(dlsym(RTLD_NEXT, "flock"));
  last_locked = descriptor;
  errno = flock_error;
  return flock_error != 0 ? -1 : real(descriptor, operation);
}

namespace kalaha {
namespace {

/// A forked copy of this process. It does `work`, and then stays, as a pool's worker does.
class Worker {
 public:
  explicit Worker(const std::function<void()>& work = [] {}) : pid_(fork()) {
    if (pid_ == 0) {
      work();
      static_cast<void>(raise(SIGSTOP));
      _exit(0);
    }
    waitpid(pid_, nullptr, WUNTRACED);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

 private:
  pid_t pid_;
};

TEST(Locks, OnlyOneHolderGetsAFolders) {
  const Scratch folder;
  std::optional<FolderLock> first = FolderLock::try_take(folder.path());
  EXPECT_TRUE(first && !FolderLock::try_take(folder.path()));
  first.reset();
  EXPECT_TRUE(FolderLock::try_take(folder.path()));
}

TEST(Locks, OneIsOnARegularFileThatIsOpenForWritingAsNfsNeeds) {
  const Scratch folder;
  const std::optional<FolderLock> lock = FolderLock::try_take(folder.path());
  struct stat status = {};
  ASSERT_EQ(fstat(last_locked, &status), 0);
  EXPECT_TRUE(S_ISREG(status.st_mode));
  EXPECT_EQ(fcntl(last_locked, F_GETFL) & O_ACCMODE, O_RDWR);
}

TEST(Locks, OneThatTheFileSystemCannotGiveIsAnError) {
  const Scratch folder;
  for (const int error : {ENOLCK, ENOSYS, EOPNOTSUPP, EIO}) {
    flock_error = error;
    EXPECT_THROW(FolderLock::try_take(folder.path()), RunError) << error;
  }
  flock_error = 0;
}

TEST(Locks, AForkedWorkerNeitherKeepsNorReleasesOne) {
  const Scratch folder;
  std::optional<FolderLock> lock = FolderLock::try_take(folder.path());
  const Worker idle;
  const Worker tidy([&] { lock.reset(); });
  EXPECT_FALSE(FolderLock::try_take(folder.path()));
  lock.reset();
  EXPECT_TRUE(FolderLock::try_take(folder.path()));
}

TEST(Locks, OneEndsWithItsProcessThoughItsWorkerLivesOn) {
  const Scratch folder;
  {
    const Worker holder([&] {
      static const std::optional<FolderLock> lock = FolderLock::try_take(folder.path());
      static const Worker orphan([&] { folder.write("orphan", std::to_string(getpid())); });
    });
    EXPECT_FALSE(FolderLock::try_take(folder.path()));
  }
  EXPECT_TRUE(FolderLock::try_take(folder.path()));
  kill(std::stoi(contents(folder / "orphan")), SIGKILL);
}

TEST(Locks, AWaitIsToldOnceAndOnlyIfThereIsOne) {
  int told = 0;
  int tries_since = 0;
  wait_for_lock([] { return true; }, [&] { ++told; });
  EXPECT_EQ(told, 0);
  wait_for_lock([&] { return told > 0 && ++tries_since > 3; }, [&] { ++told; });
  EXPECT_EQ(told, 1);
}

TEST(Children, AForkedWorkerNeitherEndsOneNorKeepsItsInputOpen) {
  auto child = std::make_unique<ChildProcess>(CommandLine{"/bin/cat"});
  const Worker idle;
  const Worker tidy([&] { child.reset(); });
  ASSERT_TRUE(child->send("still here"));
  EXPECT_EQ(child->lines().next(), "still here");
  child->hang_up();
  child->wait_until(Deadline(60));
  EXPECT_EQ(child->status(), 0);
}

TEST(Children, OneStartsInTheFolderThatItIsGivenAndItsWordsStayWords) {
  const Scratch here;
  const Path folder = here / "a 'b' $c";
  make_folders(folder);
  write_atomically(folder / "$HOME; x", {"found\n"});
  ChildProcess child(from_folder(folder, {"/bin/cat", "$HOME; x"}));
  EXPECT_EQ(child.lines().next(), "found");
}

}  // namespace
}  // namespace kalaha
