// The results table, as `sweep` and `report` print it.
#include "cli/views/views.h"
#include "experiments/results/results_table.h"

namespace kalaha {

void print_results(const Results& results) {
  const ResultsTable table = table_of(results);
  print_table(table.cells, table.alignment);
  print_line();
  for (const std::string& line : table.notes) print_line(line);
  for (const std::string& warning : table.warnings) print_line("Warning: " + warning);
  print_line();
}

}  // namespace kalaha
