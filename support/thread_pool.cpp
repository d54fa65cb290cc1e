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
  Job job = {task, count};
  std::unique_lock lock(mutex_);
  jobs_.push_back(&job);
  if (count > 1) work_ready_.notify_all();
  while (job.next < job.count) run_next(lock, job, 0);
  while (job.running > 0 && job_with_work() != nullptr) run_next(lock, *job_with_work(), 0);
  work_done_.wait(lock, [&] { return job.running == 0; });
  std::erase(jobs_, &job);
  if (job.failure) std::rethrow_exception(job.failure);
}

void ThreadPool::share(int count, const std::function<void(int)>& part) {
  run(count, [&](int index, int /*worker*/) { part(index); });
}

ThreadPool::Job* ThreadPool::job_with_work() const {
  for (auto job = jobs_.rbegin(); job != jobs_.rend(); ++job) {
    if ((*job)->next < (*job)->count) return *job;
  }
  return nullptr;
}

void ThreadPool::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    work_ready_.wait(lock, [this] { return stopping_ || job_with_work() != nullptr; });
    if (stopping_) return;
    run_next(lock, *job_with_work(), worker);
  }
}

void ThreadPool::run_next(std::unique_lock<std::mutex>& lock, Job& job, int worker) {
  const int index = job.next++;
  ++job.running;
  lock.unlock();
  try {
    const DeadlineScope scope(job.deadline);
    const SupervisorScope supervised(job.supervisor);
    job.task(index, worker);
    lock.lock();
  } catch (...) {
    lock.lock();
    if (!job.failure) job.failure = std::current_exception();
    job.next = job.count;
  }
  if (--job.running == 0) work_done_.notify_all();
}

}  // namespace kalaha
