kalaha_library(kalaha_env
  batch.cpp data_file.cpp game_choice.cpp game_record.cpp notation.cpp perft.cpp
  position_index.cpp rules.cpp)
target_link_libraries(kalaha_env PUBLIC kalaha_support PRIVATE hwy::hwy)
# One instruction set, the compiler's. Highway 1.0 also needs this to accept the newest ones.
target_compile_definitions(kalaha_env PRIVATE HWY_COMPILE_ONLY_STATIC)
