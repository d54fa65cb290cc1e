// What the docs say about the source itself.
#include <regex>

#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

std::vector<std::string> matches_in(const std::string& text, const std::string& pattern) {
  const std::regex regex(pattern);
  std::vector<std::string> found;
  for (std::sregex_iterator match(text.begin(), text.end(), regex), end; match != end; ++match)
    found.push_back((*match)[1]);
  return found;
}

constexpr std::array kFolders = {"support",  "env",         "models", "agents", "evaluation",
                                 "training", "experiments", "cli",    "tools",  "bindings"};

std::vector<Path> sources_in(const std::string& folder) {
  std::vector<Path> sources;
  for (const Path& path : std::filesystem::recursive_directory_iterator(source_file(folder))) {
    if (path.extension() == ".h" || path.extension() == ".cpp") sources.push_back(path);
  }
  return sources;
}

TEST(Layout, AFolderIncludesOnlyFromItselfAndThoseBeforeIt) {
  for (const auto* folder = kFolders.begin(); folder != kFolders.end(); ++folder) {
    for (const Path& path : sources_in(*folder)) {
      for (const std::string& used : matches_in(contents(path), "#include \"(\\w+)/"))
        EXPECT_EQ(std::count(kFolders.begin(), folder + 1, used), 1) << path << " uses " << used;
    }
  }
}

TEST(Layout, OnlyTheCommandsNameAFlag) {
  for (const std::string folder : kFolders) {
    for (const Path& path : sources_in(folder)) {
      const std::vector<std::string> flags = matches_in(contents(path), R"((?:"|//).*(--[a-z]+))");
      EXPECT_TRUE(folder == "cli" || path.stem() == "how_to_train" || flags.empty())
          << path << " has " << join(flags, " ");
    }
  }
}

TEST(Layout, TheReadingListHasWhatItNames) {
  const std::string page = contents(source_file("docs/how-it-learns.md"));
  const size_t start = page.find("## Reading the code");
  const std::string section = page.substr(start, page.find("\n## ", start) - start);
  std::string all;
  for (const std::string& row : matches_in(section, "\n(\\| \\[.*)")) {
    std::string text;
    for (const std::string& file : matches_in(row, R"(\(\.\./([\w/.]+)\))"))
      text += contents(source_file(file));
    for (const std::string& name : matches_in(row, "`(\\w+)`")) EXPECT_TRUE(contains(text, name));
    all += text;
  }
  EXPECT_TRUE(contains(all, "halving_schedule"));
}

TEST(Layout, EverySourceFileThatTheDocsNameExists) {
  for (const Path& page : list_folder(source_file("docs"))) {
    if (page.extension() != ".md" || page.filename() == "library.md") continue;
    for (const std::string& file : matches_in(contents(page), R"(`(\w+/[\w/-]+\.(h|cpp|js))`)"))
      EXPECT_TRUE(path_exists(source_file(file))) << page << " names " << file;
  }
}

}  // namespace
}  // namespace kalaha
