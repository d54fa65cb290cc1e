#include "support/thread_pool.h"

#include <system_error>
#include <utility>

#include "support/error.h"

namespace kalaha {

ThreadPool::ThreadPool(int threads) {
  try {
    for (int worker = 1; worker < threads; ++worker) {
      helpers_.emplace_back([this, worker] { serve(worker); });
    }
  } catch (const std::system_error& error) {
    stop();
    throw RunError("cannot start {} threads: {}", threads, error.what());
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  work_ready_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::run(int count, const Task& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  if (count > 1) work_ready_.notify_all();
  while (next_ < count_) run_next(lock, 0);
  work_done_.wait(lock, [this] { return running_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    work_ready_.wait(lock, [this] { return stopping_ || next_ < count_; });
    if (stopping_) return;
    run_next(lock, worker);
  }
}

void ThreadPool::run_next(std::unique_lock<std::mutex>& lock, int worker) {
  const int index = next_++;
  const Task& task = *task_;
  ++running_;
  lock.unlock();
  try {
    task(index, worker);
    lock.lock();
  } catch (...) {
    lock.lock();
    if (!failure_) failure_ = std::current_exception();
    next_ = count_;
  }
  if (--running_ == 0) work_done_.notify_all();
}

}  // namespace kalaha
