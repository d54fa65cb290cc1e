kalaha_library(kalaha_models
  model.cpp network.cpp shape.cpp)
target_link_libraries(kalaha_models PUBLIC kalaha_env PRIVATE Eigen3::Eigen)

file(GLOB pretrained CONFIGURE_DEPENDS pretrained/*.safetensors)
kalaha_embed(models/pretrained_files.h pretrained_files ${pretrained})
