#include "support/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <mutex>

#include "support/interrupt.h"
#include "support/stopwatch.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace kalaha {
namespace {

constexpr size_t kLongestLine = 4096;

void open_pipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw RunError("cannot open a pipe: {}", system_reason());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

bool wait_until_readable(const Descriptor& pipe, double seconds) {
  pollfd watch = {pipe.get(), POLLIN, 0};
  return poll(&watch, 1, static_cast<int>(std::ceil(std::clamp(seconds, 0.0, 0.05) * 1000))) > 0;
}

}  // namespace

ChildProcess::ChildProcess(const Path& program) {
  // Otherwise one thread's child could inherit another's pipe before it is marked close-on-exec.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  Descriptor output_writer;
  open_pipe(input_reader_, input_);
  open_pipe(output_, output_writer);
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_reader_.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_writer.get(), STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string path = program.string();
  const std::array<char*, 2> arguments = {path.data(), nullptr};
  const int error =
      posix_spawn(&pid_, path.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw RunError("could not start: {}", std::generic_category().message(error));
}

ChildProcess::~ChildProcess() {
  input_ = Descriptor();
  wait_until_readable(output_, 1);
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::string ChildProcess::ask(const std::string& line, double seconds) {
  const Stopwatch clock;
  const std::string message = line + "\n";
  if (write(input_.get(), message.data(), message.size()) != std::ssize(message)) {
    throw RunError("does not read its input");
  }
  while (unread_.find('\n') == std::string::npos) {
    throw_if_interrupted();
    if (unread_.size() > kLongestLine) throw RunError("printed a line without end");
    if (!wait_until_readable(output_, seconds - clock.seconds())) {
      if (clock.seconds() >= seconds) throw RunError("timed out");
      continue;
    }
    std::array<char, 512> buffer{};
    const ssize_t count = read(output_.get(), buffer.data(), buffer.size());
    if (count == 0) throw RunError("crashed or exited");
    if (count > 0) unread_.append(buffer.data(), static_cast<size_t>(count));
  }
  std::string answer = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, answer.size() + 1);
  return answer;
}

}  // namespace kalaha
