#include "env/files/game_record.h"
#include "env/notation.h"
#include "evaluation/matches/openings.h"
#include "evaluation/truth/suite_score.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(Notation, APositionMayBeTypedInManyWays) {
  const Rules rules({}, 2);
  for (const char* text : {" 1, 2, 3, 4, 5, 6 ", "1;2;3;4;5;6;", "1 2 3\t4 5 6", "[1,2,3,4,5,6]",
                           "\"1\",\"2\",3,4,5,6.0"}) {
    EXPECT_EQ(to_string(rules, parse_position(rules, text)), "1,2,3,4,5,6") << text;
  }
  EXPECT_EQ(to_string(rules, parse_position(rules, "0,0,1,2,3,4")), "0,0,6,0,0,4");
}

TEST(Notation, ABadPositionIsRefusedWithItsCause) {
  const Rules rules({}, 2);
  EXPECT_TRUE(refuses([&] { parse_position(rules, "1,2,3,4"); }, {"6 numbers"}));
  EXPECT_TRUE(refuses([&] { parse_position(rules, "1,-2,3,4,5,6"); }, {"number 2", "'-2'"}));
  EXPECT_TRUE(refuses([&] { parse_position(rules, "99,99,99,4,5,6"); }, {"168", "312"}));
}

TEST(DataFile, ASuiteReadsTheSameHoweverItWasSaved) {
  const Game game = game_of("kalah", 2, 2);
  const std::string clean = format_suite(game, {{at("0,3,1,1,1,2"), {0, -2}}}, "");
  for (const std::string& saved :
       {clean,
        std::string("\xef\xbb\xbf\"# game: rules=Kalah pits=2 stones=2\";;\r\n;;\r\nposition;pit "
                    "1;pit 2\r\n\"0,3,1,1,1,2\";X;-2\r\n"),
        std::string("My suite\n#game: rules=kalah pits=2 stones=2\n\n 0, 3, 1, 1, 1, 2  x  -2  a "
                    "remark # a "
                    "note")}) {
    const DataFile file = parse_data_file(saved, "s");
    EXPECT_EQ(file.game, game);
    EXPECT_EQ(format_suite(game, parse_suite(game.rules, file), ""), clean);
    EXPECT_EQ(openings_in(game.rules, parse_data_file(clean, "s")).at(0).start, at("0,3,1,1,1,2"));
  }
}

TEST(DataFile, ABadRowIsNamedAndNeverTakenForAHeading) {
  const auto read = [](const std::string& text) {
    return [=] { parse_suite(Rules({}, 2), parse_data_file(text, "s")); };
  };
  EXPECT_TRUE(refuses(read("# note\nO,3,1,1,1,2\tx\t2\n"), {"s:2", "'O'"}));
  EXPECT_TRUE(refuses(read("0,3,1,1,1,2\t1\t2\n"), {"s:1", "pit 1", "empty"}));
  EXPECT_TRUE(refuses(read("0,3,1,1,1,2\tx\n"), {"s:1", "fields"}));
  EXPECT_TRUE(refuses(read("0,3,1,1,1,2\tx\t2\t4\n"), {"s:1", "fields"}));
  EXPECT_TRUE(refuses(read("0,3,1,1,1,2\tx\t(2)\n"), {"s:1", "ambiguous"}));
  EXPECT_TRUE(refuses(read("#REF!,3,1,1,1,2\tx\t2\n"), {"s:1", "#REF!"}));
  EXPECT_TRUE(refuses(read("# only a comment\n"), {"no positions"}));
  EXPECT_TRUE(refuses(read("# game: rules=kalah relay=yes\n"), {"'relay'"}));
  EXPECT_TRUE(refuses(read("# format: kalaha-suite 2\n"), {"newer"}));
  EXPECT_TRUE(refuses(read(std::string(kMaxLineBytes + 1, '1')), {"limit"}));
}

TEST(GameRecord, SurvivesSavingAndRefusesAnIllegalMove) {
  const GameRecord record = {start_position({}), {2, 5, 0}, 1, {"a; b", "#c"}, 1, "timed out"};
  const std::string text = format_games({}, {&record, 1});
  EXPECT_EQ(format_games({}, parse_games({}, parse_data_file(text, "g"))), text);
  EXPECT_TRUE(
      refuses([] { parse_games({}, parse_data_file("4,4,4,4,4,4,0,4,4,4,4,4,4,0\t3,3", "g")); },
              {"g:1", "move 2", "empty"}));
}

TEST(GameRecord, IsReadFromASpreadsheetsCsv) {
  const DataFile file =
      parse_data_file(R"("4,4,4,4,4,4,0,4,4,4,4,4,4,0","3,6",0,unfinished,a,"b, c")", "g");
  const GameRecord record = parse_games({}, file).at(0);
  EXPECT_EQ(record.moves, (std::vector{2, 5}));
  EXPECT_EQ(record.players[1], "b, c");
}

TEST(DataFile, ACellOfEachRowCarriesItsGameHoweverTheCsvIsSaved) {
  const Game game = game_of("capture=both,leftovers=empty-side", 2, 3);
  for (const char* row : {R"("3,3,0,3,3,0",12,"GAME")", R"(3,3,0,3,3,0;GAME;a note)",
                          "3,3,0,3,3,0\t12\tGAME", R"("3,3,0,3,3,0", "GAME" , 12)",
                          R"("3,3,0,3,3,0",#N/A,"GAME")", "3,3,0,3,3,0;try #2;GAME"}) {
    const DataFile file =
        parse_data_file("position,game\n" + replace_all(row, "GAME", to_string(game)), "f");
    EXPECT_EQ(file.game, game) << row;
    EXPECT_EQ(position_in_row(game.rules, file.rows.at(0).text), start_position(game));
  }
  for (const char* words :
       {"runs/game.rules=kalah pits=2 stones=3", "rules=kalah, they said, stones=3",
        "it printed 'rules=kalah pits=2 stones=3'", "rules=ours by stones=many",
        "# rules=kalah pits=2 stones=3"})
    EXPECT_FALSE(parse_data_file(fmt::format("3,3,0,3,3,0\t{}", words), "f").game) << words;
  EXPECT_TRUE(refuses(
      [] {
        parse_data_file(
            "1,0,1,0\trules=kalah pits=1 stones=1\n1,0,1,0\trules=kalaha pits=1 stones=1", "f");
      },
      {"f:2", "a second game"}));
}

TEST(GameChoice, FilesSetTheDefaultsAndMayNotBeContradicted) {
  std::string warning;
  const Notify warn = [&](const std::string& text) { warning = text; };
  const std::vector<DeclaredGame> model = {{"m", game_of("kalah", 5, 3), {3}}};
  EXPECT_EQ(choose_game({}, model, warn), model[0].game);
  EXPECT_EQ(warning, "");
  EXPECT_EQ(choose_game({{}, {}, 4}, model, warn), game_of("kalah", 5, 4));
  EXPECT_TRUE(contains(warning, "3 stones"));
  EXPECT_TRUE(refuses([&] { choose_game({Switches(), {}, {}}, model, warn); }, {"another game"}));
  EXPECT_TRUE(refuses([&] { choose_game({{}, 6, {}}, model, warn); }, {"pits=5", "pits=6"}));
}

}  // namespace
}  // namespace kalaha
