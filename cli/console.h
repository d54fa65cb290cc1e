// The terminal: results to standard output, all else to standard error, and lines from the user.
#pragma once

#include <string>
#include <vector>

#include "support/system/line_reader.h"

namespace kalaha {

/// These write at once, so a program at the other end of a pipe never waits.
void print_text(std::string_view text);
void print_line(std::string_view line = "");
void note(std::string_view line);
void warn(const std::string& message);

/// On a terminal, one line that is rewritten in place. Elsewhere, a plain line every few seconds.
/// Work that ends quickly shows nothing. The line stands until it is cleared or a result comes.
void show_progress(const std::string& line);
void clear_progress();

bool input_is_terminal();

/// How the user started this program, for commands that they can paste.
std::string launcher();

/// The first row holds the headings. `alignment` has an `l` or an `r` for each column.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

/// Reads standard input a line at a time, without waiting for more than that line.
LineReader standard_input();

}  // namespace kalaha
