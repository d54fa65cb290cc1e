# Installing the program, and packing the installation with CPack.

# What ./run builds, so that its build can be installed.
add_custom_target(kalaha_installable DEPENDS kalaha kalaha_play kalaha_c)

install(TARGETS kalaha)
if(Torch_FOUND)
  install(TARGETS kalaha-train DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kalaha)
endif()
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/kalaha)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC USE_SOURCE_PERMISSIONS)

if(NOT CMAKE_CROSSCOMPILING AND NOT KALAHA_SANITIZE)
  add_custom_command(OUTPUT completion.bash completion.fish DEPENDS kalaha
    COMMAND kalaha completion bash > completion.bash
    COMMAND kalaha completion fish > completion.fish)
  add_custom_target(kalaha_completion ALL DEPENDS completion.bash completion.fish)
  add_dependencies(kalaha_installable kalaha_completion)
  install(FILES ${PROJECT_BINARY_DIR}/completion.bash RENAME kalaha
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${PROJECT_BINARY_DIR}/completion.fish RENAME kalaha.fish
    DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME kalaha-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The kalaha project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "self-play trainer, solver and opponent for Kalaha")
set(CPACK_PACKAGE_DESCRIPTION "Trains a network for the mancala game Kalaha by self-play, measures it
against exact values, and exports it as a browser game or as ONNX.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev, openmpi-bin")
if(Torch_FOUND)  # By name, because LibTorch otherwise gets a BLAS that is ten times slower.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0)
endif()
set(CPACK_KALAHA_NATIVE ${KALAHA_NATIVE})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/check-portable.cmake)
include(CPack)
