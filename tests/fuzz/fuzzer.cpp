// The libFuzzer entry points. READER names the reader, and the first argument is the corpus folder,
// into which its seeds are written. docs/development.md gives the commands.
#include <cstdlib>

#include "support/error.h"
#include "support/system/files.h"
#include "tests/fuzz/readers.h"

namespace {
bool (*read_input)(const std::string&) = nullptr;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer fixes
// these.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const char* name = std::getenv("READER");
  for (const kalaha::FuzzedReader& reader : kalaha::fuzzed_readers()) {
    if (name == nullptr || reader.name != name) continue;
    read_input = reader.read;
    for (size_t i = 0; i < reader.seeds.size() && *argc > 1 && kalaha::is_folder((*argv)[1]); ++i) {
      kalaha::write_atomically(kalaha::Path((*argv)[1]) / fmt::format("seed-{}", i),
                               {reader.seeds[i]});
    }
  }
  if (read_input == nullptr)
    throw kalaha::InputError("set READER to a reader that docs/development.md names");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  read_input(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
