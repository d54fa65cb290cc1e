#include "support/system/child_process.h"
#include "tests/program.h"

namespace kalaha {
namespace {

class TuneSearch : public Program {
 public:
  Finished tune(const std::string& steps, const std::string& model) const {
    std::filesystem::remove(here / "log");
    ChildProcess tuner({KALAHA_TUNE_SEARCH, steps, here / "suite.tsv", model}, here / "log");
    EXPECT_TRUE(eventually([&] { return tuner.status().has_value(); }));
    return {tuner.status().value_or(-1), contents(here / "log"), ""};
  }
};

TEST_F(TuneSearch, MovesTheConstantsAndSaysWhatThatGained) {
  here.write("suite.tsv", format_suite({}, tenth_of_reference({}), ""));
  const std::string model = source_file("models/pretrained/kalaha-small.safetensors");
  const auto constants_in = [](const Finished& done) {
    return done.out.substr(0, done.out.find("stones lost"));
  };
  const Finished tuned = tune("24", model);
  EXPECT_NE(constants_in(tuned), constants_in(tune("0", model)));
  EXPECT_TRUE(contains(tuned.out, "stones lost with 64 simulations: 0."));

  const Finished refused = tune("1", source_file("models/pretrained/kalah-small.safetensors"));
  EXPECT_TRUE(refused.status == 2 && contains(refused.out, "rules=kalah ")) << refused.out;
}

}  // namespace
}  // namespace kalaha
