kalaha_library(kalaha_evaluation *.cpp matches/*.cpp truth/*.cpp config/*.cpp)
target_link_libraries(kalaha_evaluation
  PUBLIC kalaha_agents kalaha_settings nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
# GCC warns of its own AVX-512 intrinsics as Eigen's solvers use them.
target_compile_options(kalaha_evaluation
  PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")

file(GLOB suites CONFIGURE_DEPENDS reference/*.tsv)
kalaha_embed(evaluation/reference_files.h reference_files ${suites})
