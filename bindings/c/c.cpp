#include "bindings/c/c.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "agents/bot.h"
#include "agents/naming/agent_spec.h"
#include "env/move_path.h"
#include "env/notation.h"

struct kalaha_bot {  // NOLINT(readability-identifier-naming)
  kalaha::Bot bot;
  std::string game = to_string(bot.game());
};

namespace kalaha {
namespace {

static_assert(KALAHA_MAX_PITS == kMaxPits && KALAHA_MAX_PLACES == kMaxPlaces);
static_assert(KALAHA_TURN == int(Next::kTurn) && KALAHA_AGAIN == int(Next::kAgain) &&
              KALAHA_OVER == int(Next::kOver));
static_assert(KALAHA_SOW == int(PathStep::Kind::kSow) &&
              KALAHA_CAPTURE == int(PathStep::Kind::kCapture) &&
              KALAHA_LEFTOVERS == int(PathStep::Kind::kLeftovers) &&
              KALAHA_RELAY == int(PathStep::Kind::kRelay));

/// Of a fixed size, so that even a want of memory can be told.
thread_local std::array<char, 4096> last_error;

/// `work()`, or for an exception -1 or null.
template <class Work>
auto guarded(Work work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    std::snprintf(last_error.data(), last_error.size(), "out of memory");
  } catch (const std::exception& error) {
    std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  }
  if constexpr (std::is_pointer_v<decltype(work())>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError("{} is a null pointer", name);
  return pointer;
}

template <class T>
T* with_room(T* pointer, const char* name, int capacity, int needed) {
  if (capacity < needed)
    throw InputError("{} needs room for {} numbers, and has it for {}", name, needed, capacity);
  return given(pointer, name);
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

Position read_position(const Rules& rules, const int32_t* position, int length) {
  given(position, "position");
  check_position_length(rules, length);
  return position_of(rules, std::vector<int64_t>(position, position + length));
}

kalaha_bot* new_bot(const AgentSpec& spec, const char* game) {
  return new kalaha_bot{Bot(spec, parse_game_options(text_of(game)), 1)};
}

}  // namespace
}  // namespace kalaha

using namespace kalaha;

const char* kalaha_last_error() { return last_error.data(); }

const char* kalaha_version() { return KALAHA_VERSION; }

int kalaha_start_position(const char* game, int32_t* position, int capacity) {
  return guarded([&] {
    const Game chosen = parse_game(text_of(game));
    const int length = places_of(chosen.rules);
    write_numbers(chosen.rules, start_position(chosen),
                  with_room(position, "position", capacity, length));
    return length;
  });
}

int kalaha_legal_moves(const char* game, const int32_t* position, int length) {
  return guarded([&] {
    return int(
        legal_moves(read_position(parse_game(text_of(game)).rules, position, length)).mask());
  });
}

int kalaha_play(const char* game, const int32_t* position, int length, int pit, int32_t* after) {
  return guarded([&] {
    const Rules rules = parse_game(text_of(game)).rules;
    const Position before = read_position(rules, position, length);
    check_action(rules, before, pit);
    const Outcome outcome = play(rules, before, pit);
    write_numbers(rules, outcome.after, given(after, "after"));
    return int(outcome.next);
  });
}

int kalaha_move_path(const char* game, const int32_t* position, int length, int pit,
                     kalaha_step* steps, int capacity) {
  return guarded([&] {
    const Rules rules = parse_game(text_of(game)).rules;
    const Position before = read_position(rules, position, length);
    check_action(rules, before, pit);
    if (capacity < 0) throw InputError("steps cannot have room for {}", capacity);
    const std::vector<PathStep> path = path_of(rules, before, pit);
    for (int i = 0; i < std::min(capacity, int(path.size())); ++i)
      given(steps, "steps")[i] = {int(path[i].kind), path[i].from, path[i].to, path[i].stones};
    return int(path.size());
  });
}

kalaha_bot* kalaha_bot_new(const char* agent, const char* game) {
  return guarded([&] { return new_bot(parse_agent(given(agent, "agent")), game); });
}

kalaha_bot* kalaha_bot_from_bytes(const void* model, size_t size, const char* keys,
                                  const char* game) {
  return guarded([&] {
    const std::string_view bytes(static_cast<const char*>(given(model, "model")), size);
    return new_bot(model_agent(bytes, text_of(keys)), game);
  });
}

void kalaha_bot_free(kalaha_bot* bot) { delete bot; }

const char* kalaha_bot_game(const kalaha_bot* bot) {
  return guarded([&] { return given(bot, "bot")->game.c_str(); });
}

int kalaha_bot_seed(kalaha_bot* bot, uint64_t seed) {
  return guarded([&] {
    given(bot, "bot")->bot.reseed(seed);
    return 0;
  });
}

int kalaha_bot_move(kalaha_bot* bot, const int32_t* position, int length) {
  return guarded([&] {
    Bot& player = given(bot, "bot")->bot;
    return player.move(read_position(player.game().rules, position, length));
  });
}

int kalaha_bot_values(kalaha_bot* bot, const int32_t* position, int length, double* values,
                      int capacity) {
  return guarded([&] {
    Bot& player = given(bot, "bot")->bot;
    const Rules& rules = player.game().rules;
    with_room(values, "values", capacity, rules.pits());
    const Analysis view = player.analyze(read_position(rules, position, length));
    const auto& by_move = view.outcome ? view.move_outcomes : view.move_values;
    for (int pit = 0; pit < rules.pits(); ++pit) values[pit] = by_move[pit].value_or(NAN);
    return view.move;
  });
}
