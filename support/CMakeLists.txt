kalaha_library(kalaha_support
  checksum.cpp child_process.cpp files.cpp machine.cpp numbers.cpp onnx_graph.cpp tensor_file.cpp
  text.cpp thread_pool.cpp web_page.cpp)
target_link_libraries(kalaha_support
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Apart, so that the library for playing needs no yaml-cpp.
if(KALAHA_PROGRAM)
  kalaha_library(kalaha_settings settings.cpp settings_fields.cpp yaml_tree.cpp)
  target_link_libraries(kalaha_settings PUBLIC kalaha_support PRIVATE yaml-cpp::yaml-cpp)
endif()
