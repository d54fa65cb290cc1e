/* Two bots play a game through the C interface: play [FIRST [SECOND [GAME]]]. */
#include <kalaha/c.h>
#include <stdio.h>
#include <stdlib.h>

/* A game would animate these steps. Here they are only told. */
static void tell_path(const kalaha_step* steps, int count) {
  for (int i = 0; i < count; ++i) {
    if (steps[i].kind == KALAHA_SOW) {
      printf(" %d", steps[i].to);
    } else if (steps[i].kind == KALAHA_RELAY) {
      printf(", and on into");
    } else {
      printf(", %s %d from place %d", steps[i].kind == KALAHA_CAPTURE ? "captures" : "clears",
             steps[i].stones, steps[i].from);
    }
  }
  printf("\n");
}

/* Returns 0, or -1 as soon as a call fails. */
static int play(kalaha_bot* const bots[2]) {
  const char* game = kalaha_bot_game(bots[0]);
  int32_t position[KALAHA_MAX_PLACES];
  const int length = kalaha_start_position(game, position, KALAHA_MAX_PLACES);
  int player = 0;
  int next = KALAHA_AGAIN;
  while (next != KALAHA_OVER) {
    /* A position is always seen by the player to move. */
    if (next == KALAHA_TURN) player = 1 - player;
    const int pit = kalaha_bot_move(bots[player], position, length);
    if (pit < 0) return -1;

    const int count = kalaha_move_path(game, position, length, pit, NULL, 0);
    kalaha_step* steps = calloc((size_t)count, sizeof *steps);
    if (!steps) return -1;
    kalaha_move_path(game, position, length, pit, steps, count);
    printf("Player %d sows pit %d into places", player + 1, pit);
    tell_path(steps, count);
    free(steps);

    next = kalaha_play(game, position, length, pit, position);
    if (next < 0) return -1;
  }
  const int32_t stores[2] = {position[length / 2 - 1], position[length - 1]};
  printf("Result: %d to %d\n", stores[player], stores[1 - player]);
  return 0;
}

int main(int argc, char** argv) {
  kalaha_bot* bots[2] = {NULL, NULL};
  bots[0] = kalaha_bot_new(argc > 1 ? argv[1] : "pretrained", argc > 3 ? argv[3] : NULL);
  if (bots[0]) bots[1] = kalaha_bot_new(argc > 2 ? argv[2] : "minimax:6", kalaha_bot_game(bots[0]));
  const int failed = !bots[1] || play(bots) < 0;
  if (failed) fprintf(stderr, "play: %s\n", kalaha_last_error());
  kalaha_bot_free(bots[0]);
  kalaha_bot_free(bots[1]);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
