// `kalaha`. It does not link LibTorch, so it starts at once.
#include "cli/commands.h"

int main(int argc, char** argv) { return kalaha::dispatch(argc, argv, {}); }
