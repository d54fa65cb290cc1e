kalaha_library(kalaha_training
  *.cpp cluster/launcher.cpp cluster/round_report.cpp cluster/sharing.cpp
  kernels/*.cpp reporting/*.cpp starts/*.cpp storage/*.cpp)
kalaha_alone(self_play.cpp benchmark.cpp network_keys.cpp)
kalaha_vector_code(kernels/layers.cpp kernels/small_product.cpp)
target_link_libraries(kalaha_training PUBLIC kalaha_evaluation nlohmann_json::nlohmann_json PRIVATE hwy::hwy)

file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
list(FILTER configs EXCLUDE REGEX "/tournament.yaml$")
kalaha_embed(training/config_files.h config_files ${configs})

if(Torch_FOUND)
  kalaha_library(kalaha_learner cluster/mpi_cluster.cpp torch/*.cpp torch/fused/*.cpp torch/networks/*.cpp)
  # A network that you add is compiled by itself, which is quicker, and its names cannot clash.
  kalaha_alone(torch/makers.cpp torch/networks/*.cpp)
  set_source_files_properties(torch/networks/conv.cpp torch/networks/gated.cpp torch/networks/mlp.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION OFF)
  target_link_libraries(kalaha_learner PUBLIC kalaha_training PRIVATE ${TORCH_LIBRARIES})
  # The official download brings the headers of its own version of fmt, but no library for them.
  target_compile_definitions(kalaha_learner PRIVATE FMT_HEADER_ONLY)
  if(MPI_C_FOUND)
    target_link_libraries(kalaha_learner PRIVATE MPI::MPI_C)
    target_compile_definitions(kalaha_learner PRIVATE KALAHA_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  endif()
endif()
