kalaha_library(kalaha_experiments *.cpp results/*.cpp sweeps/*.cpp)
target_link_libraries(kalaha_experiments PUBLIC kalaha_training)

# The scripts are joined in this order, so each comes after those that it imports.
set(page report/report.html report/report.css dom.js report/runs.js report/series.js
  report/doubts.js report/topics.js report/picture.js report/tip.js report/chart.js
  report/tables.js report/report.js)
list(TRANSFORM page PREPEND ${PROJECT_SOURCE_DIR}/web/)
kalaha_embed(experiments/web_files.h web_files ${page})
