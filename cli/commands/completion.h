// Scripts that let a shell complete the commands and their options.
#pragma once

#include <string>
#include <vector>

namespace kalaha {

struct CommandSyntax {
  std::string name;
  std::vector<std::string> options;  ///< With their dashes.
};

/// Every command, with the options that it declares.
std::vector<CommandSyntax> command_syntax();

}  // namespace kalaha
