/* Prints the microseconds that a tick takes with a system that matches one entity in a hundred of a million,
 * and with one that matches all. Each reads a field. */
#include <scenetool/scenetool.h>

#include <stdio.h>
#include <time.h>

enum { ENTITIES = 1000000, RUNS = 5 };

static void add_up(sct_world *world, sct_handle entity, double seconds, void *user) {
    *(double *)user += seconds * sct_world_number(world, entity, "Transform.Scale.x", 0);
}

static long microseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* -1 on a failure. */
static long best_tick(const char *scene, const char *component, double matches) {
    sct_world *world;
    double sum = 0;
    long best = -1;
    sct_status status = sct_world_load(&world, scene, NULL, NULL);
    for (int i = 0; i < ENTITIES && status == SCT_OK; i++)
        status = sct_world_spawn(NULL, world, 0, i % 100 ? "{}" : "{Rigidbody2D: {}}", NULL);
    if (status == SCT_OK)
        status = sct_world_add_system(
            world,
            &SCT_SYSTEM(.filter = &SCT_FILTER(.with = SCT_WORDS(component)), .user = &sum, .update = add_up),
            NULL);
    for (int run = 0; run < RUNS && status == SCT_OK; run++) {
        long start = microseconds();
        status = sct_world_update(world, 1, NULL);
        long taken = microseconds() - start;
        if (best < 0 || taken < best) best = taken;
    }
    sct_world_free(world);
    return sum == matches * RUNS ? best : -1;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    long few = best_tick(argv[1], "Rigidbody2D", ENTITIES / 100.0),
         all = best_tick(argv[1], "Transform", ENTITIES);
    printf("%ld %ld\n", few, all);
    return few < 0 || all < 0 ? 2 : 0;
}
