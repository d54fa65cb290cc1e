#include "support/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#include "support/error.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace kalaha {
namespace {

void open_pipe(Descriptor& reader, Descriptor& writer) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw RunError("cannot open a pipe: {}", system_reason());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

/// A program that ends closes its output.
void wait_a_moment_for(const Descriptor& output) {
  pollfd watch = {output.get(), POLLIN, 0};
  poll(&watch, 1, 50);
}

}  // namespace

ChildProcess::ChildProcess(const Path& program)
    : lines_([this] { return read_when_ready(output_.get(), deadline_); }) {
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
  wait_a_moment_for(output_);
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::string ChildProcess::ask(const std::string& line, double seconds) {
  deadline_ = Deadline(seconds);
  const std::string message = line + "\n";
  if (write(input_.get(), message.data(), message.size()) != std::ssize(message)) {
    throw RunError("does not read its input");
  }
  try {
    const std::optional<std::string> answer = lines_.next();
    if (!answer) throw RunError("crashed or exited");
    if (answer->size() > kMaxLineBytes) throw RunError("printed a line without end");
    return *answer;
  } catch (const OutOfTime&) {
    throw RunError("timed out");
  } catch (const InputError& error) {
    throw RunError("printed text that cannot be read: {}", error.what());
  }
}

}  // namespace kalaha
