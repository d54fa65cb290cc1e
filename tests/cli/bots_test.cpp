// Users' programs as players.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

/// Sets `pit` to the last one that has stones.
constexpr std::string_view kChoose =
    "pit=6; for n in $(echo \"$line\" | awk -F, '{ for (i = 1; i <= 6; i++) if ($i) print i }'); "
    "do pit=$n; done";

class Bots : public Program {
 public:
  /// `answer` runs for each position, with `pit` set to a legal move.
  std::string bot(const std::string& answer, const std::string& at_the_end = "") const {
    here.script(
        "bot", fmt::format("while read -r line; do {}; {}; done\n{}", kChoose, answer, at_the_end));
    return "exec:bot,time=30s";
  }
};

TEST_F(Bots, OneThatCannotStartIsRefusedBeforeAnyGameWithAHint) {
  for (const char* text :
       {"echo 1\n", "", "#!/bin/sh\r\necho 1\r\n", "#!/usr/bin/env sh\r\necho 1\r\n",
        "#!/no/such/python\n", "#!/usr/bin/env no-such-python\n", "\xef\xbb\xbf#!/bin/sh\n",
        "\177ELF"}) {
    permissions(here.write("bot", text), std::filesystem::perms::owner_all);
    const Finished result = run({"tournament", "greedy", "random", "exec:bot"});
    EXPECT_TRUE(result.status == 2 && result.out.empty()) << text;
    for (const char* part : {"could not start", "first line", "CRLF"})
      EXPECT_TRUE(contains(result.err, part)) << text;
  }
}

TEST_F(Bots, ALineTooManyIsAForfeitThatSaysSoAndNoStaleAnswerIsPlayed) {
  for (const char* answer : {"echo $pit; echo $pit", "printf '%s\\n%s\\n' $pit $pit",
                             "echo $pit; sleep 0.2; echo $pit", "echo thinking; echo $pit"}) {
    const Finished result =
        run({"eval", bot(answer), "--against", "greedy", "--games", "4", "--json"});
    EXPECT_EQ(result.json()["matches"][0]["agent_conduct"]["forfeits"], 4) << answer;
    EXPECT_TRUE(contains(result.err, "more than one line")) << answer;
  }
  const Finished windows = run({"eval", bot("printf '%s\\r' $pit; printf '\\n'"), "--against",
                                "greedy", "--games", "4", "--json"});
  EXPECT_EQ(windows.json()["matches"][0]["agent_conduct"]["forfeits"], 0) << windows.err;
}

TEST_F(Bots, CountingFromZeroIsExplainedAtOnceWithThePositionAndThenSummedUp) {
  const Finished result =
      run({"eval", bot("echo $((pit - 1))"), "--against", "greedy", "--games", "20"});
  for (const char* part : {"illegal move", "in the position ", "pits count from 1"})
    EXPECT_TRUE(contains(result.err, part));
  EXPECT_EQ(words(result.err, "\n").size(), 2U) << result.err;
  EXPECT_TRUE(contains(result.out, "by forfeit"));
}

TEST_F(Bots, OneThatThinksEndsWithUsAndSoDoesWhatItStarted) {
  ASSERT_EQ(mkfifo((here / "alive").c_str(), 0600), 0);
  for (const int signal : {SIGHUP, SIGKILL}) {
    // The pipe has writers for as long as the bot or its child lives.
    const Descriptor alive(open((here / "alive").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    here.script("bot", "exec 3> alive; trap '' HUP TERM; read -r line; sleep 200 & echo >&3; wait");
    Running running(here, {"eval", "exec:bot,time=1h", "--against", "greedy", "--threads", "1"});
    char byte = 0;
    ASSERT_TRUE(eventually([&] { return read(alive.get(), &byte, 1) == 1; }));
    running.signal(signal);
    running.finish();
    EXPECT_TRUE(eventually([&] { return read(alive.get(), &byte, 1) == 0; }));
  }
}

TEST_F(Bots, OneIsStartedOnceAThreadAndHasTimeToWriteItsLog) {
  const std::string agent = bot("echo $pit", "echo bye; exec >&-; sleep 0.2; echo done >> log");
  EXPECT_EQ(run({"eval", agent, "--against", "greedy", "--games", "8", "--threads", "1"}).status,
            0);
  EXPECT_EQ(contents(here / "log"), "done\n");
}

TEST_F(Bots, ArgumentsAreSplitAtSpacesAndMeetNoShell) {
  bot("echo $pit", "printf '<%s>' \"$@\" > heard");
  for (const char* agent : {"exec:bot,args=-d  3 $HOME;x 1,2 a=b,time=30s",
                            "exec:sh,time=30s,args=bot -d 3 $HOME;x 1,2 a=b"}) {
    here.write("plan.yaml", fmt::format("agents:\n- {}\n- greedy\ngames: 2\nthreads: 1", agent));
    EXPECT_EQ(run({"tournament", "plan.yaml"}).status, 0);
    EXPECT_EQ(contents(here / "heard"), "<-d><3><$HOME;x><1,2><a=b>");
    remove(here / "heard");
  }
  expect_refusal({"eval", "exec:bot,args=3,tme=1s"}, "unknown key 'tme'");
  expect_refusal({"eval", "exec:bot 3"}, "args=");
}

TEST_F(Bots, OneIsMeasuredOnASuiteAndEachFaultIsInItsAnswers) {
  here.write("suite.tsv",
             "0,0,1,2,2,1,15,1,0,11,1,0,1,13 x x -2 -4 2 2\n"
             "1,0,0,0,0,1,23,0,0,0,0,0,1,22 0 x x x x 2\n");
  const Json score =
      run({"eval", bot("echo 1"), "--suite", "suite.tsv", "--answers", "a.csv", "--json"})
          .json()["suite"];
  EXPECT_TRUE(score["blunders"] == 2 && score["stones_lost"] == 4);
  const std::string answers = contents(here / "a.csv");
  EXPECT_TRUE(contains(answers, "\",20,,-4,2,6,1,,,-2,-4,2,2,\"made the illegal move"));
  EXPECT_TRUE(contains(answers, "\",3,1,0,2,2,1,0,,,,,2,,\"rules=kalaha pits=6 stones=4\"\n"));
}

TEST_F(Bots, OneThatNamesNoPitInTheFirstPositionsOfASuiteIsGivenUpWithTheCause) {
  for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
           {"sleep 100", "does it flush"},
           {"exit 1", "crashed"},
           {"while read -r line; do echo ok; done", "'ok'"}}) {
    here.script("bot", script);
    const Finished result = run({"eval", "exec:bot,time=10ms", "--suite", "reference"});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.err, "no move in the first 4 positions") &&
                contains(result.err, cause))
        << result.err;
  }
}

TEST_F(Bots, TheFirstFaultIsToldWhileTheWorkGoesOn) {
  here.script("bot", "mkdir first 2> /dev/null && read line && exit; sleep 1000");
  for (const char* option : {"--suite=reference", "--against=greedy"}) {
    remove(here / "first");
    stop_at({"eval", "exec:bot,time=1h", option}, "crashed or exited", SIGTERM);
  }
}

TEST_F(Bots, OneGetsTheCertificateOfTheAgentThatItWraps) {
  here.script("wrapper", fmt::format("{} analyze - --pits 4 --stones 3 --agent \"$1\" --json | "
                                     "sed -u 's/.*\"move\":\\([0-9]\\).*/\\1/'",
                                     shell_word(program_path())));
  for (const std::string agent : {"greedy", "perfect"}) {
    const auto certificate = [&](const std::string& name) {
      return run({"certify", name, "--pits", "4", "--stones", "3", "--json"}).json();
    };
    const Json wrapped = certificate("exec:wrapper,time=30s,args=" + agent);
    EXPECT_EQ(wrapped["worst"], agent == "perfect" ? "win" : "loss");
    EXPECT_EQ(wrapped["worst"], certificate(agent)["worst"]);
    EXPECT_GT(wrapped["asked_again"], 5);
  }
}

TEST_F(Bots, OneThatAnswersDifferentlyOrNotAtAllGetsNoCertificate) {
  // Like dice with a fixed seed, it gives the same answers to the same list of questions.
  here.script(
      "bot",
      "n=0; while read -r line; do n=$((n + 1)); echo \"$line\" | awk -F, -v n=$n "
      "'{ for (i = 1; i <= 6; i++) if ($i) legal[count++] = i; print legal[n % count] }'; done");
  expect_refusal({"certify", "exec:bot,time=30s"}, "when it was asked again");
  expect_refusal({"certify", bot("echo 1")}, "illegal move");
}

TEST_F(Bots, IdenticalPairsCountOnceAndDecideNoSequentialTest) {
  const std::string example = "exec:" + source_file("docs/example-bot.sh").string() + ",time=30s";
  const Finished result =
      run({"eval", example, "--against", "greedy", "--openings", "start", "--sprt", "--json"});
  const Json match = result.json()["matches"][0];
  EXPECT_TRUE(match["games"] == 2 && match["repeats"] > 0 &&
              match["sprt"]["verdict"] == "undecided");
  EXPECT_TRUE(contains(result.err, "identical pairs count once"));
  const Json ratings =
      run({"tournament", example, "greedy", "--openings", "random:1", "--json"}).json()["ratings"];
  EXPECT_EQ(ratings[0]["games"], 12);
  // Against a player that draws lots, each pair is a trial, also on a board where all look alike.
  EXPECT_EQ(run({"eval", example, "--against", "random", "--pits", "1", "--games", "60", "--json"})
                .json()["matches"][0]["games"],
            60);
}

}  // namespace
}  // namespace kalaha
