kalaha_library(kalaha_env
  batch.cpp data_file.cpp game_choice.cpp game_record.cpp notation.cpp perft.cpp
  position_index.cpp rules.cpp)
target_link_libraries(kalaha_env PUBLIC kalaha_support PRIVATE hwy::hwy)
kalaha_vector_code(batch.cpp)
