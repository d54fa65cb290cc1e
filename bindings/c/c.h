/* Kalaha's rules and opponents, for C and for any language that can call C. Include it as
 * <kalaha/c.h>.
 *
 * A position is 2 * pits + 2 numbers, seen by the player to move: that player's pits in sowing
 * order, that player's store, and then the same for the opponent. Its indexes are called places.
 * Pits count from 0. A game is text such as "rules=kalah pits=6 stones=4"; any part may be left
 * out, or all of it with NULL.
 *
 * A function that fails returns NULL or -1, writes nothing, and leaves its reason for
 * kalaha_last_error. All may be called from any thread, but one bot from one thread at a time.
 */
#ifndef KALAHA_C_H
#define KALAHA_C_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, performance-enum-size, readability-identifier-naming) */

enum { KALAHA_MAX_PITS = 7, KALAHA_MAX_PLACES = 16 };

/* Who moves next: the opponent, the same player, or nobody. */
enum { KALAHA_TURN = 0, KALAHA_AGAIN = 1, KALAHA_OVER = 2 };

/* Why stones move. A KALAHA_RELAY step begins a further lap of a relay: the stones of a pit are
 * picked up, so its `to` is its `from`, and the KALAHA_SOW steps that follow come from there. */
enum { KALAHA_SOW = 0, KALAHA_CAPTURE = 1, KALAHA_LEFTOVERS = 2, KALAHA_RELAY = 3 };

/* Some stones go from one place to another. */
typedef struct kalaha_step {
  int32_t kind; /* One of those four. */
  int32_t from;
  int32_t to;
  int32_t stones;
} kalaha_step;

typedef struct kalaha_bot kalaha_bot;

/* NOLINTEND(modernize-use-using, performance-enum-size, readability-identifier-naming) */

/* Why this thread's latest failure came about, in UTF-8; "" if there has been none. The text stays
 * until its next failure. */
const char* kalaha_last_error(void);

/* Such as "0.1.0". */
const char* kalaha_version(void);

/* The rules. They need no bot, so a game can use them while its bot thinks on another thread. */

/* Writes the start into `position`, which has room for `capacity` numbers. Returns its length. */
int kalaha_start_position(const char* game, int32_t* position, int capacity);

/* Returns the pits that can be played, as bits: 1 for pit 0, 2 for pit 1, and so on. 0 if the game
 * is over. */
int kalaha_legal_moves(const char* game, const int32_t* position, int length);

/* Plays `pit`, and returns KALAHA_TURN, KALAHA_AGAIN or KALAHA_OVER. `after` gets `length` numbers,
 * seen by the player who moves next, or by the mover if the game is over. It may be `position`. */
int kalaha_play(const char* game, const int32_t* position, int length, int pit, int32_t* after);

/* The same move stone by stone, for animation. Taken in turn, the steps lead to the board after the
 * move, as the mover sees it. Returns how many there are, and writes the first `capacity` of them;
 * with a capacity of 0, `steps` may be NULL. */
int kalaha_move_path(const char* game, const int32_t* position, int length, int pit,
                     kalaha_step* steps, int capacity);

/* Bots. */

/* `agent` is any that the command line knows, such as "pretrained:level=3", "minimax:6" or
 * "my.safetensors:time=100ms". What `game` leaves out is as a model file has it. */
kalaha_bot* kalaha_bot_new(const char* agent, const char* game);

/* The same from the bytes of a model file, which it does not keep. `keys` is what would follow the
 * file's name and a colon, such as "time=100ms", or NULL. */
kalaha_bot* kalaha_bot_from_bytes(const void* model, size_t size, const char* keys,
                                  const char* game);

/* NULL is allowed. */
void kalaha_bot_free(kalaha_bot* bot);

/* The bot's game in full, for the functions above. The text lives as long as the bot. */
const char* kalaha_bot_game(const kalaha_bot* bot);

/* Decides the random moves of the low levels, `random` and `mcts`. A new bot has the seed 1, and so
 * plays alike each time. Returns 0. */
int kalaha_bot_seed(kalaha_bot* bot, uint64_t seed);

/* Returns the pit that the bot plays. */
int kalaha_bot_move(kalaha_bot* bot, const int32_t* position, int length);

/* The same, and writes a value for each pit into `values`, which has room for `capacity`. A value
 * is the final margin that the bot expects for the mover, or from an outcome network -1 for a loss
 * to 1 for a win. It is NaN for an empty pit, and where the bot has no view. */
int kalaha_bot_values(kalaha_bot* bot, const int32_t* position, int length, double* values,
                      int capacity);

#ifdef __cplusplus
}
#endif

#endif
