kalaha_library(kalaha_models
  float_network.cpp integer_network.cpp model.cpp quantise.cpp shape.cpp)
target_link_libraries(kalaha_models PUBLIC kalaha_env PRIVATE Eigen3::Eigen hwy::hwy)
set_source_files_properties(float_network.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)
kalaha_vector_code(integer_network.cpp)

file(GLOB pretrained CONFIGURE_DEPENDS pretrained/*.safetensors)
kalaha_embed(models/pretrained_files.h pretrained_files ${pretrained})
