/* Drawing through the public header, as a program would. */
#include "support/support.h"

#include <scenetool/render.h>
#include <scenetool/world.h>

#include <pthread.h>
#include <stdlib.h>

#define BAY "testdata/hazel/lantern/Assets/Scenes/Bay.hazel"

/* OSMesa keeps half a kilobyte of each context. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libOSMesa";
}

static sct_renderer *open_renderer(const char *backend) {
    sct_renderer *renderer;
    sct_renderer_opts opts = SCT_RENDERER_OPTS(.backend = backend, .module_folder = getenv("BUILD"));
    return sct_renderer_open(&renderer, &opts, NULL) == SCT_OK ? renderer : NULL;
}

static void *draw_bay(void *renderer) {
    sct_picture *picture;
    sct_render(&picture, renderer, BAY, &SCT_RENDER_OPTS(.width = 160, .height = 90), NULL);
    return picture;
}

/* The camera spans 16 by 9 units, and a crate is at (-4.55, -0.99). */
static void test_a_picture_outlives_its_renderer(void **state) {
    (void)state;
    sct_renderer *renderer = open_renderer(NULL);
    sct_picture *picture = draw_bay(renderer);
    sct_renderer_free(renderer);
    const sct_drawn *crate = sct_picture_entity(picture, (size_t)picture->ids[55 * 160 + 34]);
    assert_string_equal(crate->name, "Crate");
    assert_string_equal(picture->camera, "Camera");
    assert_null(sct_picture_omission(picture, 0));
    sct_picture_free(picture);
}

static void test_renderers_work_side_by_side_on_any_thread(void **state) {
    (void)state;
    sct_renderer *renderers[] = { open_renderer("osmesa"), open_renderer("osmesa") };
    sct_picture *first = draw_bay(renderers[0]);
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, draw_bay, renderers[i]), 0);
    for (size_t i = 0; i < 2; i++) {
        void *again;
        pthread_join(threads[i], &again);
        assert_memory_equal(((sct_picture *)again)->rgba, first->rgba, 160 * 90 * 4);
        sct_picture_free(again);
        sct_renderer_free(renderers[i]);
    }
    sct_picture_free(first);
}

static void test_a_failure_leaves_the_renderer_usable(void **state) {
    (void)state;
    assert_null(open_renderer("vulkan"));
    sct_renderer *renderer = open_renderer(NULL);
    sct_picture *picture;
    assert_int_equal(sct_render(&picture, renderer, "no/such.hazel", NULL, NULL), SCT_ERR_NOT_FOUND);
    assert_int_equal(sct_render(&picture, renderer, BAY, &SCT_RENDER_OPTS(.width = 1), NULL),
                     SCT_ERR_ARGUMENT);
    assert_null(picture);
    assert_int_equal(sct_pick(&picture, renderer, BAY, (sct_area){ 276, 439, 2, 3 }, NULL, NULL), SCT_OK);
    assert_int_equal(sct_picture_hit(picture, 0)->pixels, 6);
    assert_null(sct_picture_hit(picture, 1));
    sct_picture_free(picture);
    sct_renderer_free(renderer);
}

static void test_a_world_is_picked_as_it_is_now(void **state) {
    (void)state;
    sct_renderer *renderer = open_renderer(NULL);
    sct_world *world;
    sct_picture *picture;
    assert_int_equal(sct_world_load(&world, BAY, NULL, NULL), SCT_OK);
    sct_handle moon = sct_world_next(world, 0);
    while (strcmp(sct_world_name(world, moon), "Moon") != 0) moon = sct_world_next(world, moon);
    assert_int_equal(sct_world_set(world, moon, "Transform.Translation=-4.55,-0.99,0.5", NULL), SCT_OK);
    assert_int_equal(sct_world_pick(&picture, world, renderer, (sct_area){ 34, 55, 1, 1 },
                                    &SCT_RENDER_OPTS(.width = 160, .height = 90), NULL),
                     SCT_OK);
    assert_string_equal(sct_picture_entity(picture, sct_picture_hit(picture, 0)->entity)->name, "Moon");
    sct_picture_free(picture);
    sct_world_free(world);
    sct_renderer_free(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_picture_outlives_its_renderer),
        cmocka_unit_test(test_a_world_is_picked_as_it_is_now),
        cmocka_unit_test(test_renderers_work_side_by_side_on_any_thread),
        cmocka_unit_test(test_a_failure_leaves_the_renderer_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
