#include "support/system/line_reader.h"

#include "tests/helpers.h"

namespace kalaha {
namespace {

using Lines = std::vector<std::string>;
using namespace std::string_literals;

/// As if from a pipe that gives `step` bytes at a time.
Lines lines_of(const std::string& bytes, size_t step) {
  size_t given = 0;
  LineReader reader([&] {
    std::string part = bytes.substr(given, step);
    given += part.size();
    return part;
  });
  Lines lines;
  while (const auto line = reader.next()) lines.push_back(*line);
  return lines;
}

TEST(LineReader, GivesTheSameLinesHoweverTheBytesArriveAndWereSaved) {
  for (const std::string& saved : {"a\n\n\xc3\xa6\n"s, "\xef\xbb\xbf\x61\r\n\r\n\xc3\xa6"s,
                                   "a\r\r\xc3\xa6\r"s, "\xff\xfe\x61\0\n\0\n\0\xe6\0"s}) {
    for (const size_t step : {2, 3, 100})
      EXPECT_EQ(lines_of(saved, step), (Lines{"a", "", "\xc3\xa6"}));
  }
}

TEST(LineReader, AnOverlongLineCountsOnceAndTheNextIsWhole) {
  const Lines lines = lines_of(std::string(5 * kMaxLineBytes, '1') + "\nnext", 4096);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_GT(lines[0].size(), kMaxLineBytes);
  EXPECT_EQ(lines[1], "next");
}

TEST(LineReader, BrokenUtf16IsRefused) {
  EXPECT_TRUE(refuses([] { lines_of("\xff\xfe\x61"s, 9); }, {"UTF-16", "cut short"}));
}

}  // namespace
}  // namespace kalaha
