kalaha_library(kalaha_env *.cpp files/*.cpp games/*.cpp)
target_link_libraries(kalaha_env PUBLIC kalaha_support PRIVATE hwy::hwy)
kalaha_vector_code(batch.cpp batch_arrays.cpp)
