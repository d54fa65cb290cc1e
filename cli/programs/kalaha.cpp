// `kalaha`. It does not link LibTorch, so it starts at once.
#include "cli/dispatch.h"

int main(int argc, char** argv) { return kalaha::dispatch(argc, argv, {}); }
