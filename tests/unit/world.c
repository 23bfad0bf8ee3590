#include "support/support.h"

#include <scenetool/scenetool.h>

#include <stdlib.h>

#define BAY "testdata/hazel/lantern/Assets/Scenes/Bay.hazel"

static sct_error err;

#define MUST(call) assert_string_equal((call) == SCT_OK ? "" : err.text, "")

static sct_world *load(const char *path) {
    sct_world *world;
    MUST(sct_world_load(&world, path, &SCT_WORLD_OPTS(.flags = SCT_WORLD_SEEDED), &err));
    return world;
}

static sct_handle named(const sct_world *world, const char *name) {
    sct_handle entity = sct_world_next(world, 0);
    while (entity && strcmp(sct_world_name(world, entity), name) != 0) entity = sct_world_next(world, entity);
    return entity;
}

static const char *text_of(sct_world *world) {
    sct_str text;
    MUST(sct_world_text(&text, world, &err));
    return sct_str_copy(test_arena(), text).ptr;
}

typedef struct tally {
    int loads, updates, draws, destroys;
} tally;

static void on_load(sct_world *world, sct_handle entity, void *user) {
    assert_non_null(sct_world_id(world, entity));
    ((tally *)user)->loads++;
}

static void on_update(sct_world *world, sct_handle entity, double seconds, void *user) {
    ((tally *)user)->updates++;
    assert_int_equal(sct_world_settle(world, NULL), SCT_ERR_ARGUMENT);
    if (seconds > 1) MUST(sct_world_remove(world, entity, &err));
    assert_non_null(sct_world_get(world, entity, "Transform"));
}

static void on_draw(sct_world *world, sct_handle entity, void *user) {
    assert_true(sct_world_has_tag(world, entity, "hot"));
    ((tally *)user)->draws++;
}

static void on_destroy(sct_world *world, sct_handle entity, void *user) {
    assert_non_null(sct_world_name(world, entity));
    ((tally *)user)->destroys++;
}

static void test_matching_follows_every_change(void **state) {
    (void)state;
    sct_world *world = load(BAY);
    tally t = { 0 };
    sct_filter filter = SCT_FILTER(.tags = SCT_WORDS("hot"), .with = SCT_WORDS("CircleRenderer"),
                                   .where = SCT_WORDS("Transform.Scale.x > 1"));
    MUST(sct_world_add_system(world,
                              &SCT_SYSTEM(.filter = &filter, .user = &t, .load = on_load, .update = on_update,
                                          .draw = on_draw, .destroy = on_destroy),
                              &err));
    sct_handle all[8];
    bool hot[8] = { 0 }, round[8] = { 0 }, large[8] = { 0 };
    for (size_t i = 0; i < 8; i++) MUST(sct_world_spawn(&all[i], world, 0, "{name: Spark}", &err));
    uint64_t seed = 1;
    for (int step = 0; step < 600; step++) {
        uint64_t i = test_random(&seed, 8), what = test_random(&seed, 3);
        if (what == 0) MUST(sct_world_tag(world, all[i], "hot", hot[i] ^= true, &err));
        if (what == 1)
            MUST(((round[i] ^= true) ? sct_world_attach : sct_world_detach)(world, all[i], "CircleRenderer",
                                                                            &err));
        if (what == 2)
            MUST(
                sct_world_set_number(world, all[i], "Transform.Scale.x", (large[i] ^= true) ? 1.5 : 1, &err));
        int wanted = t.updates = t.draws = 0;
        for (size_t k = 0; k < 8; k++) wanted += hot[k] && round[k] && large[k];
        MUST(sct_world_update(world, 0.1, &err));
        MUST(sct_world_draw(world, &err));
        assert_int_equal(t.updates, wanted);
        assert_int_equal(t.draws, wanted);
        assert_int_equal(t.loads - t.destroys, wanted);
    }
    sct_world_free(world);
    assert_true(t.loads > 8 && t.loads == t.destroys);
}

static void test_removal_waits_for_a_safe_point_and_takes_the_children(void **state) {
    (void)state;
    sct_world *world = load("testdata/instances/unity/Assets/Level.unity");
    tally t = { 0 };
    sct_handle label = sct_world_find(world, "30");
    MUST(sct_world_add_system(world,
                              &SCT_SYSTEM(.filter = &SCT_FILTER(.ids = SCT_WORDS("20", "30")), .user = &t,
                                          .update = on_update, .destroy = on_destroy),
                              &err));
    MUST(sct_world_update(world, 2, &err));
    assert_int_equal(t.updates, 1);
    assert_int_equal(t.destroys, 2);
    assert_int_equal(sct_world_find(world, "30"), 0);
    assert_int_equal(sct_world_set(world, label, "name=Late", NULL), SCT_ERR_NOT_FOUND);
    sct_world_free(world);
}

static const struct game {
    const char *path, *kept, *lost, *axis, *description, *written;
} games[] = {
    { BAY, "Fox", "Moon", "Transform.Translation.y", "{name: Spark, CircleRenderer: {Fade: 0.5}}",
      "Fade: 0.5" },
    { "testdata/instances/unity/Assets/Level.unity", "Shine", "Door", "Transform.m_LocalPosition.y",
      "{name: Spark, Coin: {id: new}, children: [{Rigidbody: {m_Mass: 3}}]}", "m_Mass: 3" },
    { "testdata/instances/godot/level.tscn", "Big", "Small", "Node.rotation",
      "{name: Spark, Area2D: {position: [1, 2]}, coin: {save_id: new}}", "position = Vector2(1, 2)" },
};

static void play(sct_world *world, const struct game *game) {
    MUST(sct_world_set_number(world, named(world, game->kept), game->axis, 77, &err));
    MUST(sct_world_set(world, named(world, game->kept),
                       sct_str_format(test_arena(), "%s+=0.5", game->axis).ptr, &err));
    MUST(sct_world_remove(world, named(world, game->lost), &err));
    MUST(sct_world_settle(world, &err));
}

static void test_a_copy_is_played_on_and_the_original_stays(void **state) {
    (void)state;
    for (const struct game *game = games; game < games + SCT_COUNT(games); game++) {
        sct_world *authored = load(game->path), *copy, *second;
        MUST(sct_world_copy(&copy, authored, &err));
        play(copy, game);
        sct_handle spark;
        MUST(sct_world_spawn(&spark, copy, 0, game->description, &err));
        assert_int_equal(
            sct_world_spawn(NULL, copy, 0, "{Node2D: {postion: 1}, Transform: {Scael: 1}}", NULL),
            SCT_ERR_NOT_FOUND);
        MUST(sct_world_copy(&second, copy, &err));
        assert_int_equal(sct_world_find(second, sct_world_id(copy, spark)), spark);
        const char *played = text_of(copy);
        sct_world_free(copy);
        assert_string_equal(text_of(second), played);
        assert_true(strstr(played, game->written) && strstr(played, "77.5"));
        assert_str(test_read(game->path), text_of(authored));

        sct_changes *changes;
        bool lost = false;
        MUST(sct_diff(&changes, (sct_input){ game->path }, (sct_input){ game->path, sct_str_of(played) },
                      NULL, &err));
        const sct_change *change;
        for (size_t i = 0; (change = sct_changes_at(changes, i)); i++)
            lost |= change->kind == SCT_REMOVED && strstr(change->name, game->lost);
        assert_true(lost);
        sct_changes_free(changes);
        sct_world_free(second);
        sct_world_free(authored);
    }
}

static void test_a_state_brings_a_scene_back_as_it_was_left(void **state) {
    (void)state;
    for (const struct game *game = games; game < games + SCT_COUNT(games); game++) {
        sct_world *left = load(game->path), *again;
        sct_state *saved;
        const char *lost = sct_world_id(left, named(left, game->lost));
        play(left, game);
        MUST(sct_state_new(&saved, &err));
        MUST(sct_world_remember(left, saved, &err));
        assert_true(sct_state_is_gone(saved, sct_world_scene_id(left), lost));
        assert_false(sct_state_is_gone(saved, "another", lost));
        MUST(sct_world_load(&again, game->path, &SCT_WORLD_OPTS(.state = saved), &err));
        assert_true(sct_world_number(again, named(again, game->kept), game->axis, 0) == 77.5);
        assert_string_equal(text_of(again), text_of(left));
        sct_state_free(saved);
        sct_world_free(again);
        sct_world_free(left);
    }
}

static void test_a_list_that_is_replaced_forgets_its_items(void **state) {
    (void)state;
    sct_world *world = load("testdata/instances/unity/Assets/Coin.prefab");
    MUST(sct_world_set(world, named(world, "Coin"), "Coin.worth.1=7", &err));
    MUST(sct_world_set(world, named(world, "Coin"), "Coin.worth=[9]", &err));
    assert_non_null(strstr(text_of(world), "  worth:\n  - 9\n---"));
    sct_world_free(world);
}

static void test_a_state_can_be_written_by_hand_and_a_world_saved(void **state) {
    (void)state;
    const char *level = "testdata/instances/godot/level.tscn",
               *path = sct_str_format(test_arena(), "%s/saved.tscn", getenv("BUILD")).ptr;
    sct_world *world = load(level);
    sct_handle root = sct_world_next(world, 0), child = sct_world_next(world, root);
    assert_int_equal(sct_world_parent(world, child), root);
    assert_int_equal(sct_world_parent(world, root), 0);
    MUST(sct_world_set(world, root, "Node2D.z_index=77", &err));
    MUST(sct_world_save(world, path, &err));
    assert_str(test_read(path), text_of(world));
    assert_non_null(strstr(text_of(world), "z_index = 77"));
    sct_world_free(world);

    sct_state *save;
    world = load(BAY);
    const char *scene = sct_world_scene_id(world);
    MUST(sct_state_new(&save, &err));
    MUST(sct_state_mark_gone(save, scene, sct_world_id(world, named(world, "Fox")), &err));
    MUST(sct_state_set(save, scene, sct_world_id(world, named(world, "Moon")), "Transform.Scale.x", "9",
                       &err));
    sct_world_free(world);
    MUST(sct_world_load(&world, BAY, &SCT_WORLD_OPTS(.state = save), &err));
    assert_int_equal(named(world, "Fox"), 0);
    assert_true(sct_world_number(world, named(world, "Moon"), "Transform.Scale.x", 0) == 9);
    sct_world_free(world);
    sct_state_free(save);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_matching_follows_every_change),
        cmocka_unit_test(test_removal_waits_for_a_safe_point_and_takes_the_children),
        cmocka_unit_test(test_a_copy_is_played_on_and_the_original_stays),
        cmocka_unit_test(test_a_state_brings_a_scene_back_as_it_was_left),
        cmocka_unit_test(test_a_state_can_be_written_by_hand_and_a_world_saved),
        cmocka_unit_test(test_a_list_that_is_replaced_forgets_its_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
