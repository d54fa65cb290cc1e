#include "support/system/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "support/error.h"
#include "support/system/machine.h"
#include "support/text/text.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace kalaha {
namespace {

/// The keeper leads the child's process group, and waits on a pipe that only this process can write
/// to. However this process ends, by SIGKILL too, that pipe closes and the keeper kills the group.
constexpr const char* kKeeper = "trap '' HUP INT TERM; read -r line; kill -s KILL 0";

bool is_executable(const Path& path) { return !is_folder(path) && access(path.c_str(), X_OK) == 0; }

struct PipeEnds {
  int reader;
  int writer;
};

PipeEnds open_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw RunError("cannot open a pipe: {}", system_reason());
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {ends[0], ends[1]};
}

/// With a `group` of 0 it leads a new one. With no `output`, it has none.
pid_t spawn(CommandLine command, pid_t group, int input, const Descriptor& output,
            bool errors_too = false) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  if (output.is_open()) {
    posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  }
  if (errors_too) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  sigset_t usual;  // This program may be ignoring them.
  sigemptyset(&usual);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&usual, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setsigdefault(&attributes, &usual);

  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return pid;
  throw RunError("could not start: {}", std::generic_category().message(error));
}

void kill_and_reap(pid_t pid) {
  if (pid <= 0) return;
  kill(pid, SIGKILL);
  while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

Path find_on_path(std::string_view name) {
  if (name.find('/') != std::string_view::npos) return is_executable(name) ? name : "";
  const std::string folders = environment_variable("PATH");
  for (const std::string_view folder : split(folders, ":")) {
    if (is_executable(Path(folder) / name)) return Path(folder) / name;
  }
  return {};
}

CommandLine from_folder(const Path& folder, const CommandLine& command) {
  std::error_code ignored;
  if (folder == std::filesystem::current_path(ignored)) return command;
  // posix_spawn has no portable way to set the folder. The shell reads none of these words as code.
  CommandLine moved = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", folder.string()};
  moved.insert(moved.end(), command.begin(), command.end());
  return moved;
}

ChildProcess::ChildProcess(const CommandLine& command, const Path& log)
    : lines_([this] { return read_when_ready(output_.get()); }) {
  const NoForks held = hold_forks();
  const PipeEnds lifeline = open_pipe();
  const Descriptor lifeline_reader(lifeline.reader);
  lifeline_ = {lifeline.writer, held};
  const PipeEnds input = open_pipe();
  input_reader_ = {input.reader, held};
  input_ = {input.writer, held};
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);
  const PipeEnds output = open_pipe();
  output_ = {output.reader, held};
  Descriptor output_writer(output.writer);
  if (!log.empty()) output_writer = open_to_append(log);
  keeper_ = spawn({"/bin/sh", "-c", kKeeper}, 0, lifeline_reader.get(), Descriptor());
  try {
    pid_ = spawn(command, keeper_, input_reader_.get(), output_writer, !log.empty());
  } catch (const RunError&) {
    kill_and_reap(keeper_);
    throw;
  }
}

ChildProcess::~ChildProcess() {
  if (!is_ours()) return;
  kill(-keeper_, SIGKILL);
  kill_and_reap(pid_);
  kill_and_reap(keeper_);
}

bool ChildProcess::send(const std::string& line) {
  const std::string message = line + "\n";
  return write(input_.get(), message.data(), message.size()) == std::ssize(message);
}

bool ChildProcess::has_read_all() const {
  int unread = 0;
  return ioctl(input_reader_.get(), FIONREAD, &unread) != 0 || unread <= 1;
}

bool ChildProcess::speaks_within(double seconds) const {
  return lines_.holds_more() || is_ready_within(output_.get(), seconds);
}

void ChildProcess::signal(int number) const {
  if (pid_ > 0 && is_ours()) kill(pid_, number);
}

std::optional<int> ChildProcess::status() {
  int how = 0;
  if (pid_ > 0 && waitpid(pid_, &how, WNOHANG) != 0) {
    pid_ = 0;
    status_ = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
  }
  return status_;
}

void ChildProcess::wait_until(Deadline deadline) {
  std::array<char, 4096> last_words{};
  for (ssize_t room = 64 << 10; room > 0 && pid_ > 0 && is_ours() && !deadline.has_passed();) {
    status();
    const ssize_t count = is_ready_within(output_.get(), 0)
                              ? read(output_.get(), last_words.data(), last_words.size())
                              : 0;
    if (count <= 0 && pid_ > 0) usleep(200);
    room -= count;
  }
}

}  // namespace kalaha
