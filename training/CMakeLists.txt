kalaha_library(kalaha_training
  *.cpp cluster/launcher.cpp cluster/round_report.cpp cluster/sharing.cpp
  experiments/*.cpp reporting/*.cpp starts/*.cpp storage/*.cpp)
kalaha_alone(self_play.cpp reporting/benchmark.cpp)
target_link_libraries(kalaha_training PUBLIC kalaha_evaluation nlohmann_json::nlohmann_json)

# The scripts are joined in this order, so each comes after those that it imports.
set(page report/report.html report/report.css dom.js report/runs.js report/series.js
  report/doubts.js report/topics.js report/picture.js report/tip.js report/chart.js
  report/tables.js report/report.js)
list(TRANSFORM page PREPEND ${PROJECT_SOURCE_DIR}/web/)
kalaha_embed(training/web_files.h web_files ${page})

if(Torch_FOUND)
  kalaha_library(kalaha_learner cluster/mpi_cluster.cpp torch/*.cpp)
  target_link_libraries(kalaha_learner PUBLIC kalaha_training PRIVATE ${TORCH_LIBRARIES} hwy::hwy)
  kalaha_vector_code(torch/small_product.cpp)
  # The official download brings the headers of its own version of fmt, but no library for them.
  target_compile_definitions(kalaha_learner PRIVATE FMT_HEADER_ONLY)
  if(MPI_C_FOUND)
    target_link_libraries(kalaha_learner PRIVATE MPI::MPI_C)
    target_compile_definitions(kalaha_learner PRIVATE KALAHA_HAS_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  endif()
endif()
