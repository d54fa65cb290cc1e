#include "tests/program.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/stopwatch.h"
#include "support/text/text.h"

namespace kalaha {

std::vector<Json> Finished::json_lines() const {
  std::vector<Json> lines;
  for (const std::string_view line : words(out, "\n")) lines.push_back(Json::parse(line));
  return lines;
}

Json Finished::last_line() const {
  if (out.empty()) throw RunError("no output, and status {}: {}", status, err);
  return json_lines().back();
}

Json Finished::json() const {
  if (status != 0) throw RunError("status {}: {}", status, err);
  return last_line();
}

Running::Running(const Scratch& folder, const Words& words, uint64_t file_limit,
                 const std::string& inside) {
  static int serial = 0;
  streams_ = folder / fmt::format(".streams-{}", serial++);
  make_folders(streams_);
  const Descriptor out(open((streams_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const Descriptor err(open((streams_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw RunError("no pipe");
  const Descriptor reader(ends[0]);
  input_ = Descriptor(ends[1]);
  fcntl(input_.get(), F_SETFD, FD_CLOEXEC);

  Words all = words;
  all.insert(all.begin(), KALAHA_PROGRAM);
  std::vector<char*> arguments(all.size() + 1);
  for (size_t i = 0; i < all.size(); ++i) arguments[i] = all[i].data();
  const Path start = folder / inside;
  pid_ = fork();
  if (pid_ != 0) return;
  dup2(reader.get(), STDIN_FILENO);
  dup2(out.get(), STDOUT_FILENO);
  dup2(err.get(), STDERR_FILENO);
  const rlimit limit = {file_limit, file_limit};
  if (file_limit > 0) setrlimit(RLIMIT_FSIZE, &limit);
  if (chdir(start.c_str()) == 0) execv(arguments[0], arguments.data());
  _exit(127);
}

Running::~Running() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Running::type(const std::string& text) const {
  if (!text.empty()) ASSERT_EQ(write(input_.get(), text.data(), text.size()), std::ssize(text));
}

void Running::signal(int number) const {
  if (pid_ > 0) kill(pid_, number);
}

Finished Running::finish() {
  input_ = Descriptor();
  int status = 0;
  rusage usage = {};
  wait4(std::exchange(pid_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output_so_far(),
          errors_so_far(), usage.ru_maxrss};
}

std::string program_path() { return KALAHA_PROGRAM; }

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch clock; clock.seconds() < 60;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

Finished Program::run(const Words& words, const std::string& input) const {
  Running running(here, words);
  running.type(input);
  return running.finish();
}

Finished Program::stop_at(const Words& words, const std::string& sign, int signal) const {
  Running running(here, words);
  EXPECT_TRUE(eventually([&] { return contains(running.errors_so_far(), sign); })) << sign;
  running.signal(signal);
  Finished result = running.finish();
  EXPECT_EQ(result.status, 130) << result.err;
  return result;
}

void Program::expect_refusal(const Words& words, const std::string& cause) const {
  SCOPED_TRACE(join(words, " "));
  const Finished result = run(words);
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  EXPECT_TRUE(contains(result.err, cause));
  EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
}

}  // namespace kalaha
