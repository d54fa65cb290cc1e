// A config as users name it: a file, or one of those that ship inside the program.
#pragma once

#include "support/notify.h"

namespace kalaha {

/// The text of the config at `path`. Where there is no such file, that of the shipped config of
/// that name, with a note. Throws InputError if there is neither.
std::string read_config_file(const std::string& path, const Notify& note);

}  // namespace kalaha
