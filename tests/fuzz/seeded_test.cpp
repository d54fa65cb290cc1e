#include "support/text/text.h"
#include "tests/fuzz/readers.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int kTrials = 300;
#else
constexpr int kTrials = 3000;
#endif

std::string mutated(std::string bytes, Random& random) {
  constexpr std::string_view kTelling = "0123456789-.,;:eEx#&*<[]{}\"' \t\r\n";
  for (int edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    // Half of the edits go near the start, where a binary file has its header.
    const int size = static_cast<int>(bytes.size());
    const auto place =
        static_cast<size_t>(random.below(random.chance(0.5) ? std::min(size, 600) : size));
    const char letter =
        random.chance(0.8) ? kTelling[random.below(kTelling.size())] : char(random.below(256));
    switch (random.below(4)) {
      case 0:
        bytes[place] = letter;
        break;
      case 1:
        bytes.insert(place, 1, letter);
        break;
      case 2:
        bytes.erase(place, 1 + random.below(8));
        break;
      default:
        bytes.insert(place, bytes.substr(random.below(size), random.below(30)));
    }
  }
  return bytes;
}

TEST(Fuzzing, MutatedFilesAreReadOrRefusedButNeverCrash) {
  Random random(1);
  for (const FuzzedReader& reader : fuzzed_readers()) {
    int accepted = 0;
    for (const std::string& seed : reader.seeds) ASSERT_TRUE(reader.read(seed)) << reader.name;
    for (int trial = 0; trial < kTrials; ++trial) {
      const std::string input = mutated(reader.seeds[trial % reader.seeds.size()], random);
      ASSERT_NO_THROW(accepted += int(reader.read(input)))
          << reader.name << ": " << printable(input);
    }
    EXPECT_TRUE(accepted > kTrials / 100 && accepted < kTrials - kTrials / 100)
        << reader.name << " accepted " << accepted;
  }
}

}  // namespace
}  // namespace kalaha
