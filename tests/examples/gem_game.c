/* A small game. The fox walks right and takes the gems that it touches; they stay taken.
 *
 *     gem_game PACK SAVE play        goes from the title to the bay, plays a second there, and leaves
 *     gem_game PACK SAVE look PNG    restarts from the save, and draws the bay */
#include <scenetool/scenetool.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define X "Transform.Translation.x"

static sct_error error;

static void must(sct_status status) {
    if (status == SCT_OK) return;
    fprintf(stderr, "%s: %s\n", error.file, error.text);
    exit(EXIT_FAILURE);
}

static void meet_fox(sct_world *world, sct_handle fox, void *user) {
    *(sct_handle *)user = fox;
    printf("the fox is at %.1f\n", sct_world_number(world, fox, X, 0));
}

static void walk(sct_world *world, sct_handle fox, double seconds, void *user) {
    const double speed = 2.5;
    (void)user;
    must(sct_world_set_number(world, fox, X, sct_world_number(world, fox, X, 0) + speed * seconds, &error));
}

static void collect(sct_world *world, sct_handle gem, double seconds, void *user) {
    const sct_handle *fox = user;
    (void)seconds;
    if (!*fox || fabs(sct_world_number(world, gem, X, 0) - sct_world_number(world, *fox, X, 0)) > 0.3) return;
    printf("took the %s\n", sct_world_name(world, gem));
    must(sct_world_remove(world, gem, &error));
}

static sct_world *enter(const char *pack, const char *level, const sct_state *state, sct_handle *fox) {
    sct_world *world;
    *fox = 0;
    printf("entering %s\n", level);
    must(sct_world_load(&world, pack, &SCT_WORLD_OPTS(.scene = level, .state = state), &error));
    sct_filter players = SCT_FILTER(.with = SCT_WORDS("Transform", "Rigidbody2D"), .tags = SCT_WORDS("Fox"));
    sct_filter gems = SCT_FILTER(.with = SCT_WORDS("Transform"), .names = SCT_WORDS("* gem"));
    must(sct_world_add_system(
        world, &SCT_SYSTEM(.filter = &players, .user = fox, .load = meet_fox, .update = walk), &error));
    must(sct_world_add_system(world, &SCT_SYSTEM(.filter = &gems, .user = fox, .update = collect), &error));
    return world;
}

static void play(const char *pack, const char *level, sct_state *state) {
    enum { TICKS_A_SECOND = 60 };
    sct_handle fox;
    sct_world *world = enter(pack, level, state, &fox);
    for (int tick = 0; tick < TICKS_A_SECOND; tick++)
        must(sct_world_update(world, 1.0 / TICKS_A_SECOND, &error));
    must(sct_world_remember(world, state, &error));
    sct_world_free(world);
}

static void look(const char *pack, const char *level, const sct_state *state, const char *png) {
    sct_handle fox;
    sct_world *world = enter(pack, level, state, &fox);
    sct_renderer *renderer;
    sct_picture *picture;
    must(sct_renderer_open(&renderer, NULL, &error));
    must(sct_world_render(&picture, world, renderer, NULL, &error));
    must(sct_picture_save(picture, png, NULL, NULL, &error));
    sct_picture_free(picture);
    sct_renderer_free(renderer);
    sct_world_free(world);
}

int main(int argc, char **argv) {
    bool plays = argc == 4 && strcmp(argv[3], "play") == 0;
    if (!plays && argc != 5) return EXIT_FAILURE;
    sct_state *state;
    sct_status loaded = sct_state_load(&state, argv[2], &error);
    must(loaded == SCT_ERR_NOT_FOUND ? sct_state_new(&state, &error) : loaded);
    if (plays) {
        play(argv[1], "Title", state);
        play(argv[1], "Bay", state);
        must(sct_state_save(state, argv[2], &error));
    } else {
        look(argv[1], "Bay", state, argv[4]);
    }
    sct_state_free(state);
    return EXIT_SUCCESS;
}
