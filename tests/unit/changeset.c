/* What a change set refuses to write, and batches of changes through a project handle. */
#include "support/support.h"

#include "change/changeset.h"

#include <scenetool/scenetool.h>

#include <stdlib.h>

#define HEADER "[gd_scene format=3]\n\n[node name=\"Hall\" type=\"Node\"]\n"
#define DOOR "\n[node name=\"Door\" type=\"Node\" parent=\".\"]\n"
#define ORPHAN "\n[node name=\"Key\" type=\"Node\" parent=\"Chest\"]\n"
#define BAY "Assets/Scenes/Bay.hazel"

static sct_error err;

#define MUST(call) assert_string_equal((call) == SCT_OK ? "" : err.text, "")

/* Why the change is refused, or nothing. */
static const char *refusal(const char *before, const char *after, unsigned flags) {
    sct_changeset *changes;
    MUST(sct_changeset_open(&changes, test_arena(), NULL, NULL, NULL, &err));
    sct_project project = { .root = &(sct_file){ .path = SCT_LITERAL("/game") } };
    sct_doc *doc = sct_doc_open(test_arena(), "hall.tscn", sct_str_of(before), NULL);
    sct_status status = sct_changeset_write(NULL, changes, &project, SCT_STR("/game/hall.tscn"), doc,
                                            sct_str_of(after), flags, &err);
    assert_int_equal(sct_changeset_file_count(changes), status == SCT_OK);
    return status == SCT_OK ? "" : err.text;
}

static void test_a_text_that_is_worse_than_the_old_one_is_refused(void **state) {
    (void)state;
    assert_string_equal(refusal(HEADER, HEADER DOOR, 0), "");
    assert_non_null(strstr(refusal(HEADER, HEADER "size = Vector2(1,", 0), "would not parse"));
    assert_non_null(strstr(refusal(HEADER DOOR, HEADER, 0), "would lose objects"));
    assert_string_equal(refusal(HEADER DOOR, HEADER, SCT_WRITE_REMOVES), "");
    assert_non_null(strstr(refusal(HEADER DOOR, HEADER DOOR DOOR, 0), "Hall/Door"));
    assert_non_null(strstr(refusal(HEADER, HEADER ORPHAN, 0), "would cause an error"));
    assert_string_equal(refusal(HEADER ORPHAN, HEADER DOOR ORPHAN, 0), "");
}

static void test_a_dropped_old_text_is_still_the_first_one(void **state) {
    (void)state;
    sct_changeset *changes;
    MUST(sct_changeset_open(&changes, test_arena(), NULL, NULL, NULL, &err));
    sct_project project = { .root = &(sct_file){ .path = SCT_LITERAL("/game") } };
    const char *const texts[] = { HEADER, HEADER DOOR, HEADER DOOR "visible = false\n", HEADER };
    for (size_t i = 1; i < SCT_COUNT(texts); i++) {
        sct_arena *scratch = sct_arena_child(test_arena());
        sct_doc *doc =
            sct_doc_open(scratch, "hall.tscn", sct_str_copy(scratch, sct_str_of(texts[i - 1])), NULL);
        MUST(sct_changeset_write(NULL, changes, &project, SCT_STR("/game/hall.tscn"), doc,
                                 sct_str_of(texts[i]), SCT_WRITE_DROPS_BEFORE | SCT_WRITE_REMOVES, &err));
        sct_arena_free(scratch);
        assert_string_equal(sct_file_change_before(test_arena(), changes->transaction.changes.items).ptr,
                            HEADER);
        assert_int_equal(sct_changeset_file_count(changes), strcmp(texts[i], HEADER) != 0);
    }
}

static const char *in(const char *folder, const char *path) {
    return sct_str_format(test_arena(), "%s/%s", folder, path).ptr;
}

static void shell(const char *command, const char *folder) {
    assert_int_equal(system(sct_str_format(test_arena(), "%s %s", command, folder).ptr),
                     0); /* NOLINT(cert-env33-c) */
}

static int copy_game(void **state) {
    char *folder = (char *)sct_str_copy(test_arena(), SCT_STR("/tmp/scenetool-batch-XXXXXX")).ptr;
    *state = mkdtemp(folder);
    shell("cp -r testdata/hazel/lantern/.", folder);
    return 0;
}

static int remove_game(void **state) {
    shell("rm -r", *state);
    return 0;
}

static size_t count_named(sct_project_handle *project, const char *scene, const char *name) {
    sct_matches *matches;
    MUST(sct_query(&matches, scene, &SCT_FILTER(.names = (const char *[]){ name, NULL }),
                   &SCT_QUERY_OPTS(.project = project), &err));
    size_t count = 0;
    while (sct_matches_at(matches, count)) count++;
    sct_matches_free(matches);
    return count;
}

static sct_status set(sct_project_handle *project, const char *scene, const char *name,
                      const char *assignment) {
    sct_edited *edited;
    sct_status status =
        sct_set(&edited, scene, &SCT_FILTER(.names = (const char *[]){ name, NULL }),
                (const char *[]){ assignment, NULL }, &SCT_EDIT_OPTS(.project = project), &err);
    sct_edited_free(edited);
    return status;
}

static sct_status move(sct_project_handle *project, const char *from, const char *to) {
    sct_rework *moved;
    sct_status status = sct_move(&moved, &from, 1, to, &SCT_REWORK_OPTS(.project = project), &err);
    sct_rework_free(moved);
    return status;
}

static void test_a_batch_is_seen_by_later_calls_and_written_as_one_step(void **state) {
    const char *game = *state;
    sct_project_handle *project;
    sct_edited *edited;
    sct_str text;
    MUST(sct_project_open(&project, in(game, BAY), NULL, &err));
    assert_true(sct_str_ends(sct_str_of(sct_project_root(project)), strrchr(game, '/')));
    assert_string_equal(sct_project_engine(project), "hazel");
    MUST(sct_add(&edited, BAY, "{name: Buoy}", &SCT_EDIT_OPTS(.project = project), &err));
    sct_edited_free(edited);
    MUST(move(project, "Assets/Scenes", "Assets/Levels/Coast"));
    MUST(move(project, "Assets/Textures/Fox.png", "Assets/Animals/"));
    MUST(set(project, "Assets/Levels/Coast/Bay.hazel", "Buoy", "name=Bell"));
    assert_int_equal(count_named(project, "Assets", "Bell"), 1);

    sct_report *report;
    MUST(sct_check(&report, NULL, 0, &SCT_CHECK_OPTS(.project = project), &err));
    assert_int_equal(sct_report_count(report, SCT_ERROR) + sct_report_count(report, SCT_WARNING), 0);
    assert_int_equal(sct_report_file_count(report), 3);
    sct_report_free(report);

    MUST(sct_project_patch(&text, project, &err));
    assert_true(sct_str_has(text, "+++ b/" BAY) && sct_str_has(text, "+      Tag: Bell"));
    assert_int_equal(sct_project_text(&text, project, BAY, &err), SCT_ERR_NOT_FOUND);
    MUST(sct_project_text(&text, project, "Assets/Levels/Coast/Bay.hazel", &err));
    text = sct_str_copy(test_arena(), text);
    assert_true(sct_str_has(text, "Animals\\Fox.png"));
    shell("diff -r testdata/hazel/lantern", game);

    MUST(sct_project_commit(project, "add a bell", &err));
    sct_project_free(project);
    assert_str(test_read(in(game, "Assets/Levels/Coast/Bay.hazel")), text.ptr);

    sct_journal *history;
    const sct_undo_step *step;
    MUST(sct_journal_open(&history, game, NULL, &err));
    MUST(sct_undo(&step, history, 0, &err));
    assert_string_equal(step->name, "add a bell");
    sct_journal_free(history);
    shell("diff -r -x .scenetool testdata/hazel/lantern", game);
}

static void test_a_call_that_fails_leaves_the_batch_as_it_was(void **state) {
    sct_project_handle *project;
    sct_str before, after;
    MUST(sct_project_open(&project, *state, NULL, &err));
    MUST(move(project, "Assets/Textures/Fox.png", "Assets/Textures/Vixen.png"));
    MUST(sct_project_patch(&before, project, &err));
    assert_int_not_equal(set(project, BAY, "*", "Transform.Scale.x=large"), SCT_OK);
    assert_int_equal(move(project, "Assets/Textures", "Assets/Art"), SCT_ERR_ARGUMENT);
    assert_non_null(strstr(err.text, "commit the batch first"));
    MUST(sct_project_patch(&after, project, &err));
    assert_true(before.len && sct_str_eq(before, after));

    sct_project_discard(project);
    MUST(sct_project_commit(project, "nothing", &err));
    sct_project_free(project);
    shell("diff -r testdata/hazel/lantern", *state);
}

static void test_a_batch_does_not_overwrite_what_was_saved_meanwhile(void **state) {
    sct_project_handle *project;
    MUST(sct_project_open(&project, *state, NULL, &err));
    MUST(set(project, BAY, "*", "Transform.Scale.x+=1"));
    shell("echo '# saved' >>", in(*state, BAY));
    MUST(set(project, BAY, "*", "Transform.Scale.y+=1"));
    assert_int_equal(sct_project_commit(project, "scale", &err), SCT_ERR_CHANGED);
    assert_true(sct_str_ends(test_read(in(*state, BAY)), "# saved\n"));
    sct_project_free(project);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_text_that_is_worse_than_the_old_one_is_refused),
        cmocka_unit_test(test_a_dropped_old_text_is_still_the_first_one),
        cmocka_unit_test_setup_teardown(test_a_batch_is_seen_by_later_calls_and_written_as_one_step,
                                        copy_game, remove_game),
        cmocka_unit_test_setup_teardown(test_a_call_that_fails_leaves_the_batch_as_it_was, copy_game,
                                        remove_game),
        cmocka_unit_test_setup_teardown(test_a_batch_does_not_overwrite_what_was_saved_meanwhile, copy_game,
                                        remove_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
