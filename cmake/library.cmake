# kalaha::play, for outside projects: its public headers, and the CMake package that finds it.

# The first ten are the public interface; they include the others.
set(headers agents/play.h agents/agent.h agents/bot.h env/batch.h env/notation.h env/position.h
  env/rules.h models/model.h models/network.h support/error.h
  env/game_choice.h models/shape.h support/system/files.h support/notify.h support/random.h)

# Outside, they all lie under kalaha/, so that no name of theirs can clash with another project's.
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX REPLACE "#include \"([^\"]+)\"" "#include <kalaha/\\1>" text "${text}")
  string(REPLACE "agents/play.h" "play.h" header ${header})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/kalaha/${header} @ONLY CONTENT "@text@")
endforeach()
target_include_directories(kalaha_play INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(kalaha_play PUBLIC cxx_std_20)
set_target_properties(kalaha_play PROPERTIES EXPORT_NAME play)
add_library(kalaha::play ALIAS kalaha_play)

if(NOT PROJECT_IS_TOP_LEVEL OR KALAHA_STANDALONE)
  return()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kalaha)
install(TARGETS kalaha_play kalaha_agents kalaha_models kalaha_env kalaha_support EXPORT kalaha)
install(EXPORT kalaha NAMESPACE kalaha:: FILE kalaha-targets.cmake DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(kalaha-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/kalaha-config.cmake ${PROJECT_BINARY_DIR}/kalaha-config-version.cmake
  DESTINATION ${package_folder})
