kalaha_library(kalaha_cli *.cpp commands/*.cpp commands/shared/*.cpp views/*.cpp)
kalaha_alone(arguments.cpp dispatch.cpp)
target_link_libraries(kalaha_cli
  PUBLIC kalaha_experiments
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
file(RELATIVE_PATH helper_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/kalaha)
set_source_files_properties(dispatch.cpp PROPERTIES
  COMPILE_DEFINITIONS "KALAHA_VERSION=\"${PROJECT_VERSION}\";KALAHA_HELPER_FOLDER=\"${helper_folder}\";KALAHA_BUILT_WITH_TRAINER=$<BOOL:${Torch_FOUND}>")

# The scripts are joined in this order, so each comes after those that it imports.
set(viewer viewer/viewer.html game/game.css viewer/viewer.css dom.js game/rules.js game/board.js
  viewer/story.js viewer/viewer.js)
list(TRANSFORM viewer PREPEND ${PROJECT_SOURCE_DIR}/web/)
kalaha_embed(cli/viewer_files.h viewer_files ${viewer})

# Nothing here is hot, and this shortens the first build a good deal.
target_compile_options(kalaha_cli PRIVATE $<$<CONFIG:Release>:-O1>)

if(NOT KALAHA_PROGRAM)
  return()
endif()
add_executable(kalaha programs/kalaha.cpp)
target_link_libraries(kalaha PRIVATE kalaha_cli)

if(Torch_FOUND)
  add_executable(kalaha-train programs/kalaha_train.cpp)
  target_link_libraries(kalaha-train PRIVATE kalaha_cli kalaha_learner)
  add_dependencies(kalaha kalaha-train)
endif()
