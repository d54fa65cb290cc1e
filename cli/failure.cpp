#include "cli/failure.h"

#include "agents/exact/solver.h"
#include "cli/console.h"
#include "env/notation.h"
#include "models/model.h"
#include "support/text/text.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

template <class Kind>
const Kind* as(const InputError& error) {
  return dynamic_cast<const Kind*>(&error);
}

std::string advice_for(const InputError& error) {
  if (const auto* board = as<OtherBoard>(error))
    return fmt::format(" (as for --pits {})", board->pits());
  if (as<FileExists>(error) != nullptr) return "; add --force to replace it";
  if (as<OverMemoryBudget>(error) != nullptr) return ", or raise --memory";
  if (as<RunExists>(error) != nullptr) return "; choose another --out, or go on with --resume";
  return "";
}

int fail(std::string_view message, int status) {
  clear_progress();
  for (const std::string_view line : words(message, "\n")) note(fmt::format("kalaha: {}", line));
  return status;
}

}  // namespace

std::string with_advice(const InputError& error) {
  if (const auto* missing = as<NoPretrainedModel>(error))
    return replace_all(error.what(), how_to_train(missing->game()),
                       how_to_train(missing->game(), launcher()));
  return error.what() + advice_for(error);
}

int report_failure() {
  try {
    throw;
  } catch (const InputError& error) {
    return fail(with_advice(error), 2);
  } catch (const Interrupted& error) {
    return fail(error.what(), 130);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace kalaha
