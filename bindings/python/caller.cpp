#include "bindings/python/caller.h"

#include <nanobind/nanobind.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "support/stop.h"
#include "support/stopwatch.h"

namespace kalaha::python {
namespace {

constexpr double kSecondsBetweenSignalChecks = 0.05;

/// An interpreter that is ending unwinds each daemon thread that asks for the GIL, which C++ does
/// not survive. Such a thread waits here for the process to end.
[[noreturn]] void wait_for_exit() {
  while (true) sleep_for(1);
}

/// One call. The GIL is released for as long as it lives, and taken only for what Python must do.
class Caller final : public Supervisor {
 public:
  Caller() = default;
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() override { take_gil(); }

  /// Runs `work` on this thread or another. Its failure waits for `conclude`.
  void supervise(const std::function<void()>& work) {
    try {
      const SupervisorScope scope(this);
      work();
    } catch (...) {
      work_failure_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    done_ = true;
    wake_.notify_one();
  }

  void serve_until_done() {
    const std::chrono::duration<double> pause(kSecondsBetweenSignalChecks);
    std::unique_lock lock(mutex_);
    while (!done_) {
      wake_.wait_for(lock, pause, [&] { return done_ || !requests_.empty(); });
      auto taken = std::exchange(requests_, {});
      lock.unlock();
      for (auto& request : taken) request();
      wants_stop();
      lock.lock();
    }
  }

  void conclude() const {
    if (python_failure_) std::rethrow_exception(python_failure_);
    if (work_failure_) std::rethrow_exception(work_failure_);
  }

  void request(const std::function<void()>& action) {
    if (is_home()) {
      perform(action);
    } else {
      std::unique_lock lock(mutex_);
      const auto served = requests_.emplace_back([&] { perform(action); }).get_future();
      lock.unlock();
      wake_.notify_one();
      served.wait();
    }
    if (has_failed_) throw Interrupted();
  }

  bool wants_stop() override {
    if (is_home() && next_check_.has_passed()) {
      next_check_ = Deadline(kSecondsBetweenSignalChecks);
      perform([] {
        if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
      });
    }
    return has_failed_;
  }

 private:
  bool is_home() const { return std::this_thread::get_id() == home_; }

  void take_gil() const {
    try {
      PyEval_RestoreThread(python_thread_);
    } catch (...) {
      wait_for_exit();
    }
  }

  void perform(const std::function<void()>& action) {
    if (has_failed_) return;
    take_gil();
    try {
      action();
    } catch (const std::exception&) {
      python_failure_ = std::current_exception();
      has_failed_ = true;
    } catch (...) {
      wait_for_exit();
    }
    PyEval_SaveThread();
  }

  PyThreadState* python_thread_ = PyEval_SaveThread();
  std::thread::id home_ = std::this_thread::get_id();
  Deadline next_check_{kSecondsBetweenSignalChecks};
  std::atomic<bool> has_failed_{false};
  std::exception_ptr python_failure_;
  std::exception_ptr work_failure_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::packaged_task<void()>> requests_;
  bool done_ = false;
};

}  // namespace

void run_here(const std::function<void()>& work) {
  Caller caller;
  caller.supervise(work);
  caller.conclude();
}

void run_aside(const std::function<void()>& work) {
  Caller caller;
  std::thread helper([&] { caller.supervise(work); });
  caller.serve_until_done();
  helper.join();
  caller.conclude();
}

void in_python(const std::function<void()>& action) {
  static_cast<Caller*>(SupervisorScope::current())->request(action);
}

void warn(const std::string& message) {
  in_python([&] { nanobind::module_::import_("kalaha._warnings").attr("warn")(message.c_str()); });
}

}  // namespace kalaha::python
