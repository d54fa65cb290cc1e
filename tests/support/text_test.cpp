#include "support/text/text.h"

#include "support/formats/checksum.h"
#include "support/text/numbers.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(Text, EveryEncodingAndLineEndGivesTheSameText) {
  using namespace std::string_literals;
  for (const std::string& saved : {"\xef\xbb\xbf"
                                   "a\r\n\xc3\xa6"s,
                                   "a\r\xc3\xa6"s,
                                   "\xff\xfe"
                                   "a\0\r\0\n\0\xe6\0"s,
                                   "\xfe\xff\0a\0\n\0\xe6"s}) {
    EXPECT_EQ(decode_text(saved), "a\n\xc3\xa6");
  }
  EXPECT_EQ(decode_text("\xff\xfe\x3d\xd8\x00\xde"s), "\xf0\x9f\x98\x80");
}

TEST(Text, ControlCharactersAndBrokenBytesAreSpeltOut) {
  EXPECT_EQ(printable("bl\xc3\xa5\x1b[2J\n\xff\xed\xa0\x80"),
            "bl\xc3\xa5\\x1b[2J\\x0a\\xff\\xed\\xa0\\x80");
}

TEST(Text, AShellWordStaysOneWord) {
  EXPECT_EQ(shell_word("runs/A-1"), "runs/A-1");
  EXPECT_EQ(shell_word("it's $(x)"), R"('it'\''s $(x)')");
}

TEST(Text, CountsAndChoicesReadAsEnglish) {
  EXPECT_EQ(counted(0, "game") + ", " + counted(1, "game") + ", " + counted(2000, "game"),
            "0 games, 1 game, 2,000 games");
  EXPECT_EQ(one_of({"a"}), "a");
  EXPECT_EQ(one_of({"a (x or y)", "b", "c"}), "a (x or y), b or c");
}

TEST(Numbers, IntegersAreReadAsPeopleWriteThem) {
  for (const char* text : {"1e6", "1_000_000", "+1000000", "01000000", " 1000000.0 "}) {
    EXPECT_EQ(parse_integer(text, 0, INT64_MAX), 1'000'000) << text;
  }
  EXPECT_EQ(parse_integer("9223372036854775807", 0, INT64_MAX), INT64_MAX);
  for (const char* text :
       {"", "1.5", "0x10", "ten", "1e99", "10.000", "-1", "9223372036854775808"}) {
    EXPECT_TRUE(refuses([&] { parse_integer(text, 0, INT64_MAX); }, {"expected an integer from 0"}))
        << text;
  }
}

TEST(Numbers, TimesAndSizesHaveUnits) {
  EXPECT_DOUBLE_EQ(parse_duration("10ms"), 0.01);
  EXPECT_DOUBLE_EQ(parse_duration("1h30m"), 5400);
  EXPECT_DOUBLE_EQ(parse_duration("2 Min"), 120);
  EXPECT_DOUBLE_EQ(parse_duration("1e-05s"), 1e-5);
  EXPECT_DOUBLE_EQ(parse_duration("90"), 90);
  EXPECT_EQ(parse_size("1.5GB"), uint64_t{1536} << 20);
  for (const char* text : {"0s", "-1s", "s", "10 parsecs", ""}) {
    EXPECT_TRUE(refuses([&] { parse_duration(text); }, {"a time"})) << text;
  }
}

TEST(Checksum, GivesTheStandardCheckValueWholeOrInParts) {
  EXPECT_EQ(crc32c("123456789"), 0xe3069283U);
  EXPECT_EQ(crc32c("456789", crc32c("123")), 0xe3069283U);
}

}  // namespace
}  // namespace kalaha
