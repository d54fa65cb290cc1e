kalaha_library(kalaha_support *.cpp config/commas.cpp config/keys.cpp config/settings.cpp
  formats/*.cpp system/*.cpp text/*.cpp)
target_link_libraries(kalaha_support
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE hwy::hwy $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
kalaha_alone(system/instruction_set.cpp)
if(KALAHA_ICONV)
  target_link_libraries(kalaha_support PRIVATE ${KALAHA_ICONV})
endif()

# Apart, so that the library for playing needs no yaml-cpp.
if(KALAHA_PROGRAM OR KALAHA_PYTHON)
  kalaha_library(kalaha_settings config/*yaml*.cpp)
  target_link_libraries(kalaha_settings PUBLIC kalaha_support PRIVATE yaml-cpp::yaml-cpp)
endif()
