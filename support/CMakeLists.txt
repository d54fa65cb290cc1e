kalaha_library(kalaha_support
  checksum.cpp child_process.cpp files.cpp machine.cpp numbers.cpp settings.cpp
  settings_fields.cpp tensor_file.cpp text.cpp thread_pool.cpp yaml_tree.cpp)
target_link_libraries(kalaha_support
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
