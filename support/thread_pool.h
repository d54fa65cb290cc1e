// A fixed set of threads that share out numbered tasks.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "support/stop.h"

namespace kalaha {

class ThreadPool {
 public:
  /// `worker` is below `size()`, and no two tasks run with the same one at once.
  using Task = std::function<void(int index, int worker)>;

  /// The thread that calls `run` counts as one of the `threads`.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int size() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Starts tasks 0 to `count` - 1 in order and waits for them. The caller runs task 0, as worker
  /// 0. If a task throws, no further one starts, and the exception is thrown here. The tasks are
  /// under the caller's deadline and supervisor.
  void run(int count, const Task& task);

  /// For task 0 of `run`, if it has parts. The other threads take these before further tasks, and
  /// while it waits for the last part it runs other tasks itself, as worker 0.
  void share(int count, const std::function<void(int index)>& part);

 private:
  struct Job {
    const Task& task;
    int count;
    Deadline deadline = DeadlineScope::current();
    Supervisor* supervisor = SupervisorScope::current();
    int next = 0;
    int running = 0;
    std::exception_ptr failure = nullptr;
  };

  Job* job_with_work() const;
  void serve(int worker);
  void run_next(std::unique_lock<std::mutex>& lock, Job& job, int worker);
  void stop();

  std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable work_done_;
  std::vector<Job*> jobs_;  ///< The oldest first.
  bool stopping_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace kalaha
