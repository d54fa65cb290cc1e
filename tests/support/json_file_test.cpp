#include "support/formats/json_file.h"

#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(JsonFile, ADamagedOneIsNothingButALaterOrHugeOneIsRefused) {
  const Scratch here;
  const auto read = [&](const std::string& text) {
    return read_json_file(here.write("a.json", text), 2,
                          [](const nlohmann::json& json) { return json.at("n").get<int>(); });
  };
  const std::string whole = R"({"format_version": 2, "n": 7})";
  EXPECT_EQ(read(whole), 7);
  EXPECT_EQ(read(whole.substr(0, 20)), std::nullopt);
  EXPECT_EQ(read(R"({"format_version": null, "n": 7})"), std::nullopt);
  EXPECT_EQ(read(R"({"format_version": true, "n": 7})"), std::nullopt);
  EXPECT_TRUE(refuses([&] { read(R"({"format_version": 3, "n": 7})"); }, {"newer kalaha"}));
  EXPECT_TRUE(refuses([&] { read(R"({"format_version": "3.1", "n": 7})"); }, {"newer kalaha"}));
  EXPECT_TRUE(refuses([&] { read(whole + std::string(1 << 20, ' ')); }, {"limit of 1 MB"}));
}

}  // namespace
}  // namespace kalaha
