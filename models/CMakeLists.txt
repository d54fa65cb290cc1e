kalaha_library(kalaha_models *.cpp inference/*.cpp export/*.cpp pretrained/*.cpp)
target_link_libraries(kalaha_models
  PUBLIC kalaha_env
  PRIVATE hwy::hwy $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
kalaha_alone(inference/*.cpp)
kalaha_vector_code(inference/integer_network.cpp)

file(GLOB pretrained CONFIGURE_DEPENDS pretrained/*.safetensors)
kalaha_embed(models/pretrained_files.h pretrained_files ${pretrained})

# The scripts are joined in this order, so each comes after those that it imports.
set(engine game/rules.js game/network.js game/search.js game/levels.js game/worker.js)
set(page game/game.html game/game.css dom.js game/rules.js game/texts.js
  game/board.js game/thinker.js game/match.js game/memory.js game/news.js game/setup.js
  game/game.js)
list(TRANSFORM engine PREPEND ${PROJECT_SOURCE_DIR}/web/)
list(TRANSFORM page PREPEND ${PROJECT_SOURCE_DIR}/web/)
kalaha_embed(models/game_engine_files.h game_engine_files ${engine})
kalaha_embed(models/game_page_files.h game_page_files ${page})
