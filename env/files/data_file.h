// The layout that files of positions, suites and games share, read as people save them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "env/game_choice.h"
#include "env/position.h"
#include "support/system/files.h"
#include "support/system/line_reader.h"

namespace kalaha {

struct DataFile {
  struct Row {
    int line;
    std::string text;
  };

  std::string name;
  std::optional<Game> game;  ///< From a `# game:` line, or from a cell of each row.
  std::vector<Row> rows;     ///< Without blank lines, comments, and headings above the first row.

  /// Takes the next line, already decoded. Returns whether it was a row. Throws InputError for a
  /// line that is too long, a bad `# game:` line, or a newer `# format:`.
  bool add_line(int line, std::string_view text);

  /// Calls `read` with each row, and puts the file and line in front of its complaints.
  void for_each_row(const std::function<void(std::string_view)>& read) const;

  /// The game that the file names, if it names one.
  std::vector<DeclaredGame> declared_games() const;
};

/// Throws InputError if there are no rows.
DataFile parse_data_file(std::string_view bytes, const std::string& name);
DataFile read_data_file(const Path& path);

/// The `# game:` and `# format:` lines that start a file of this `kind`.
std::string data_file_header(std::string_view kind, const Game& game);

/// `row` up to a `#`.
std::string_view without_comment(std::string_view row);

/// The position in a row. It ignores what follows a tab, a semicolon or its closing quote.
Position position_in_row(const Rules& rules, std::string_view row);

}  // namespace kalaha
