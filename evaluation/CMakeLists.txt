kalaha_library(kalaha_evaluation
  certify.cpp match.cpp openings.cpp ratings.cpp review.cpp statistics.cpp suite.cpp
  suite_generator.cpp tournament_plan.cpp)
target_link_libraries(kalaha_evaluation PUBLIC kalaha_agents kalaha_settings PRIVATE Eigen3::Eigen)
# GCC warns of its own AVX-512 intrinsics as Eigen's solvers use them.
set_source_files_properties(ratings.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")
