/* The `merge` job: by ID if possible, and else by lines, with conflict markers. */
#include "base/file.h"
#include "base/path.h"
#include "diff/diff.h"
#include "document/hierarchy.h"
#include "git/git.h"
#include "merge/damage.h"
#include "merge/merged.h"
#include "merge/report.h"
#include "project/settings.h"
#include "text/lines.h"

typedef struct merging {
    sct_merged **out;
    sct_input inputs[SCT_SIDES];
    sct_merge_opts opts;
    sct_workspace *workspace; /* or NULL for the disk */
    sct_outside_uses outside_uses;

    sct_arena *arena;
    sct_merged *merged;
    sct_read_inputs read;
    const sct_settings *settings;
    sct_marker_style style;
    sct_versions versions;
    sct_str attribute; /* the merge attribute that should have kept git from calling us, or nothing */
    bool is_repaired;  /* its texts are one reading of damaged inputs */

    /* Keeping both additions can rewrite the sides, and the merge then starts again. */
    bool starts_again;
    sct_map places;               /* of the conflicts so far in their list, by key */
    uint32_t *numbers[SCT_SIDES]; /* for each object, its triple's in the first start; NULL during that */
    size_t object_counts[SCT_SIDES];
} merging;

static const char *const side_names[SCT_SIDES] = { "the base", "ours", "theirs" };

static void add_conflict(merging *m, sct_conflict conflict) {
    SCT_PUSH(m->arena, m->merged->conflicts, conflict);
    m->merged->unresolved += conflict.choice == SCT_UNDECIDED;
}

static void add_settled(merging *m, sct_settled settled) {
    settled.file = m->merged->own_path;
    SCT_PUSH(m->arena, m->merged->settled, settled);
}

/* Only a decision resolves a conflict that is no one object's: `favor` is meant for fields. */
static sct_conflict file_conflict(const merging *m, const char *key, const char *reason) {
    sct_conflict conflict = {
        .key = key, .id = "", .name = "", .field = "", .reason = reason, .choices = SCT_VERSION_CHOICES
    };
    for (size_t i = 0; i < m->opts.decision_count; i++)
        if (strcmp(m->opts.decisions[i].key, key) == 0 && m->opts.decisions[i].choice <= SCT_TAKE_BASE)
            conflict.choice = m->opts.decisions[i].choice;
    return conflict;
}

static void forget_results(merging *m) {
    m->merged->conflicts.count = m->merged->settled.count = m->merged->unresolved = 0;
}

/* Makes the whole file one conflict. */
SCT_PRINTF(2, 3) static void give_up(merging *m, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sct_conflict conflict = file_conflict(m, SCT_WHOLE_FILE_KEY, sct_str_vformat(m->arena, format, args).ptr);
    va_end(args);
    forget_results(m);
    add_conflict(m, conflict);
    bool opaque = sct_str_among(m->attribute, "unset binary");
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        opaque |= sct_is_binary(m->read.texts[side]) || sct_is_lfs_pointer(m->read.texts[side]);
    if (opaque || conflict.choice != SCT_UNDECIDED) {
        m->merged->text = m->read.texts[sct_side_chosen(conflict.choice, SCT_OURS)];
        return;
    }
    size_t count;
    sct_str texts[SCT_SIDES] = { [SCT_OURS] = m->read.texts[SCT_OURS] };
    texts[SCT_BASE] = sct_with_line_ending(m->arena, m->read.texts[SCT_BASE], m->style.line_end);
    texts[SCT_THEIRS] = sct_with_line_ending(m->arena, m->read.texts[SCT_THEIRS], m->style.line_end);
    m->merged->text = sct_mark_lines(&count, m->arena, texts, &m->style);
    texts[SCT_BASE] = (sct_str){ 0 };
    if (count == 0) m->merged->text = sct_mark_lines(&count, m->arena, texts, &m->style);
}

static sct_conflict_records gather_conflicts(const sct_merger *merger) {
    sct_conflict_records all = { 0 };
    for (size_t i = 0; i < merger->triples.count; i++)
        SCT_EACH (const sct_conflict_record, conflict, sct_conflicts_of(&merger->slots[i]).records)
            SCT_PUSH(merger->arena, all, *conflict);
    SCT_EACH (const sct_conflict_record, conflict, merger->conflicts) SCT_PUSH(merger->arena, all, *conflict);
    return all;
}

/* What was settled in an object no longer counts once a conflict has taken all of it from one side. */
static bool report_settled(merging *m, sct_reporter *reporter, const sct_merger *merger) {
    for (size_t i = 0; i <= merger->triples.count; i++) {
        const sct_settled_records *records =
            i < merger->triples.count ? merger->slots[i].settled : &merger->settled;
        for (size_t k = 0; records && k < records->count; k++) {
            sct_settled settled;
            if (!sct_report_settled(&settled, reporter, &records->items[k])) return false;
            add_settled(m, settled);
        }
    }
    return true;
}

/* A conflict's key has the number of its object, which must stay as it was before any side was rewritten. */
static const uint32_t *number_triples(const merging *m, sct_object_triples triples) {
    if (!m->numbers[SCT_OURS]) return NULL;
    uint32_t *numbers = SCT_NEW_ARRAY(m->arena, uint32_t, triples.count);
    for (uint32_t i = 0; i < triples.count; i++) {
        sct_side side = triples.items[i].objects[SCT_BASE] ? SCT_BASE : sct_triple_side(&triples.items[i]);
        uint32_t object = sct_object_index(m->versions.docs[side], triples.items[i].objects[side]);
        numbers[i] = object < m->object_counts[side] ? m->numbers[side][object] : i;
    }
    return numbers;
}

static void remember_numbers(merging *m, sct_object_triples triples) {
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        m->object_counts[side] = m->versions.docs[side]->objects.count;
        m->numbers[side] = SCT_NEW_ARRAY(m->arena, uint32_t, m->object_counts[side]);
        for (uint32_t i = 0; i < triples.count; i++)
            if (triples.items[i].objects[side])
                m->numbers[side][sct_object_index(m->versions.docs[side], triples.items[i].objects[side])] =
                    i;
    }
}

/* Rewrites the sides for the first conflict whose two additions are to be kept, if there is one. */
static bool separate(merging *m, sct_reporter *reporter, const sct_merger *merger,
                     sct_conflict_records conflicts) {
    const sct_conflict_record *chosen = NULL;
    SCT_EACH (const sct_conflict_record, conflict, conflicts)
        if (!chosen && conflict->separates && sct_first_of_both(conflict->choice) != SCT_SIDES)
            chosen = conflict;
    sct_conflict report;
    if (!chosen || !sct_report_conflict(&report, reporter, chosen)) return false;
    if (m->versions.omitted.count) return m->read.keeps_all_items = m->starts_again = true;
    SCT_EACH (const sct_conflict, done, m->merged->conflicts)
        if (strcmp(done->key, report.key) == 0) return false;
    SCT_EACH (const sct_conflict_record, conflict, conflicts)
        sct_map_add(&m->places, conflict->key, m->places.count);
    if (!m->numbers[SCT_OURS]) remember_numbers(m, merger->triples);
    sct_side second = sct_other_side(sct_first_of_both(chosen->choice));
    sct_edits edits[SCT_SIDES] = { { .arena = m->arena }, { .arena = m->arena }, { .arena = m->arena } };
    sct_str outcome =
        merger->book.rules->separate(edits, &m->versions, chosen->triple->objects, chosen->field, second);
    add_conflict(m, report);
    add_settled(
        m,
        (sct_settled){
            .id = report.id,
            .name = report.name,
            .field = report.field,
            .reason =
                sct_str_format(m->arena, "both are kept, and %s %s", side_names[second], outcome.ptr).ptr });
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++)
        m->read.texts[side] = sct_splice(m->arena, m->versions.originals[side]->text, &edits[side]);
    m->merged->separated[second] = m->read.texts[second];
    return m->starts_again = true;
}

/* People number conflicts, so each keeps its place from one start to the next. */
static void restore_order(merging *m) {
    sct_conflict *all = m->merged->conflicts.items;
    for (size_t i = 1; i < m->merged->conflicts.count && m->places.count; i++) {
        for (size_t k = i; k > 0 && sct_map_get(&m->places, sct_str_of(all[k].key)) <
                                        sct_map_get(&m->places, sct_str_of(all[k - 1].key));
             k--) {
            sct_conflict earlier = all[k - 1];
            all[k - 1] = all[k];
            all[k] = earlier;
        }
    }
}

static bool take_generated_file(merging *m, sct_merger *merger) {
    sct_side side;
    const char *reason = sct_merger_find_generated_file(&side, merger);
    if (!reason || !sct_doc_index(m->versions.docs[side])) return false;
    m->merged->text = sct_with_line_ending(m->arena, m->read.texts[side], m->style.line_end);
    add_settled(
        m, (sct_settled){ .id = "",
                          .name = "",
                          .field = "",
                          .reason = sct_str_format(m->arena, "%s; took %s", reason, side_names[side]).ptr });
    return true;
}

/* `normalize` may change keys and add other objects, but it keeps a version's entities and their order. */
static const char **find_outside_users(const merging *m, sct_object_triples triples) {
    if (m->outside_uses.count == 0) return NULL;
    sct_map by_key = { .arena = m->arena };
    for (size_t i = 0; i < m->outside_uses.count; i++) {
        const sct_outside_use *use = &m->outside_uses.items[i];
        sct_doc *doc = m->versions.docs[use->side];
        const sct_hierarchy *hierarchy = sct_doc_index(doc) ? sct_doc_hierarchy(doc) : NULL;
        if (hierarchy && use->entity < hierarchy->entities.count)
            sct_map_add(&by_key, doc->objects.items[hierarchy->entities.items[use->entity].object].key, i);
    }
    const char **users = SCT_NEW_ARRAY(m->arena, const char *, triples.count);
    for (size_t i = 0; i < triples.count; i++) {
        size_t use = sct_map_get(&by_key, sct_triple_any(&triples.items[i])->key);
        if (use != SCT_NO_INDEX) users[i] = m->outside_uses.items[use].user;
    }
    return users;
}

static sct_merger new_merger(merging *m, sct_object_triples triples, sct_noise *noise, sct_side winner) {
    sct_rulebook book = sct_rulebook_make(m->arena, m->versions.docs[SCT_OURS]->engine, m->settings);
    book.arena = sct_arena_child(m->arena);
    return (sct_merger){ m->arena,
                         &m->versions,
                         book,
                         &m->opts,
                         winner,
                         .triples = triples,
                         .noise = noise,
                         .numbers = number_triples(m, triples),
                         .outside_users = find_outside_users(m, triples) };
}

static const char *invalid_result(const merging *m, const sct_merger *merger) {
    return sct_str_format(m->arena, "the two sides cannot be combined into a valid file%s%s",
                          merger->error ? ": " : "", merger->error ? merger->error : "")
        .ptr;
}

/* The decisions so far have left the other conflicts nothing to decide. */
static void drop_unresolved(sct_merged *merged) {
    size_t kept = 0;
    SCT_EACH (const sct_conflict, conflict, merged->conflicts)
        if (conflict->choice != SCT_UNDECIDED) merged->conflicts.items[kept++] = *conflict;
    merged->conflicts.count = kept;
    merged->unresolved = 0;
}

/* Anything that could be a comment counts: the same text inside a string does no harm here. */
static sct_strs find_comments(sct_arena *arena, sct_str text, char mark) {
    sct_strs comments = { 0 };
    for (size_t at = 0; at < text.len; at++) {
        const char *found = memchr(text.ptr + at, mark, text.len - at);
        if (!found) break;
        at = (size_t)(found - text.ptr);
        if (at > 0 && found[-1] != ' ' && found[-1] != '\n' && found[-1] != '\t') continue;
        uint32_t end = sct_line_end(text, (uint32_t)at);
        SCT_PUSH(arena, comments, sct_span_text(text, (sct_span){ (uint32_t)at, end }));
        at = end;
    }
    return comments;
}

/* A comment is an edit too. Most move with the field next to them, and this catches the rest. */
static bool keeps_comments(sct_arena *arena, const sct_engine *engine, const sct_str kept[2],
                           const sct_str written[2]) {
    char mark = sct_syntax_of(engine)->comment;
    if (!mark) return true;
    sct_map known = { .arena = arena };
    for (size_t i = 0; i < 2; i++) {
        sct_strs comments = find_comments(arena, kept[i], mark);
        SCT_EACH (const sct_str, comment, comments) sct_map_add(&known, *comment, 0);
    }
    for (size_t i = 0; i < 2; i++) {
        sct_strs comments = find_comments(arena, written[i], mark);
        SCT_EACH (const sct_str, comment, comments)
            if (!sct_map_has(&known, *comment)) return false;
    }
    return true;
}

/* The markers come from a second pass, in which theirs wins. */
static const char *mark_conflicts(merging *m, sct_merger *merger, sct_doc *result) {
    sct_merger second = new_merger(m, merger->triples, merger->noise, SCT_THEIRS);
    sct_doc *alternative = sct_merger_run(&second, merger);
    if (!alternative) return invalid_result(m, &second);
    sct_str marked = sct_mark_fields(m->arena, &merger->book, result, alternative, &m->style);
    if (marked.ptr)
        m->merged->text = marked;
    else if (m->merged->unresolved < m->merged->conflicts.count)
        drop_unresolved(m->merged);
    else
        return invalid_result(m, &second);
    return NULL;
}

static bool has_settled(const sct_merger *merger) {
    for (size_t i = 0; i < merger->triples.count; i++)
        if (merger->slots[i].settled) return true;
    return false;
}

/* A conflict over a whole list needs all of its items, so then the merge starts again. */
static void restore_items(merging *m) {
    bool is_shown = false;
    SCT_EACH (const sct_conflict, conflict, m->merged->conflicts)
        is_shown |= sct_shows_omitted(conflict->ours) || sct_shows_omitted(conflict->theirs);
    m->merged->text = sct_versions_restore(&m->versions, m->merged->text);
    if (m->versions.omitted.count == 0 || (m->merged->text.ptr && !is_shown)) return;
    forget_results(m);
    m->read.keeps_all_items = m->starts_again = true;
}

static bool each_side_has_more(const merging *m) {
    const sct_changes *changes = sct_changes_between(m->arena, m->workspace, m->opts.path,
                                                     m->read.texts[SCT_OURS], m->read.texts[SCT_THEIRS], 0);
    bool adds = false, removes = false;
    for (size_t i = 0; changes && i < changes->list.count; i++) {
        sct_change_kind kind = changes->list.items[i].kind;
        bool replaces = kind == SCT_RENAMED || kind == SCT_MOVED || kind == SCT_ID_CHANGED;
        adds |= replaces || kind == SCT_ADDED;
        removes |= replaces || kind == SCT_REMOVED;
    }
    return adds && removes;
}

static bool have_two_ids(const sct_versions *versions) {
    sct_str ours = versions->originals[SCT_OURS]->asset_id,
            theirs = versions->originals[SCT_THEIRS]->asset_id;
    return ours.len && theirs.len && !sct_str_eq(ours, theirs);
}

/* Where keys are paths, any two roots have the same key, so their names count. */
static bool have_different_entities(const sct_merger *merger) {
    bool has_entity[SCT_SIDES] = { false };
    SCT_EACH (const sct_object_triple, triple, merger->triples) {
        const sct_object *ours = triple->objects[SCT_OURS], *theirs = triple->objects[SCT_THEIRS];
        if (sct_triple_any(triple)->role != SCT_ROLE_ENTITY) continue;
        if (ours && theirs && (!merger->book.rules->keys_are_paths || sct_str_eq(ours->name, theirs->name)))
            return false;
        has_entity[SCT_OURS] |= ours != NULL;
        has_entity[SCT_THEIRS] |= theirs != NULL;
    }
    return has_entity[SCT_OURS] && has_entity[SCT_THEIRS];
}

/* Returns why it failed, or NULL. */
static const char *merge_by_id(merging *m) {
    sct_doc *const *docs = m->versions.docs;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        if (docs[side]->irregular)
            return "the file cannot be merged by ID: its YAML is not in the engine's usual layout; "
                   "re-save it in the editor";
    sct_object_triples triples = sct_match_objects(&m->versions);
    sct_merger merger = new_merger(m, triples, sct_noise_open(&m->versions, m->settings),
                                   sct_side_chosen(m->opts.favor, SCT_OURS));
    if (sct_versions_unreadable(&m->versions)) return invalid_result(m, &merger);
    sct_doc *result = sct_merger_run(&merger, NULL);
    sct_conflict_records conflicts = result ? gather_conflicts(&merger) : (sct_conflict_records){ 0 };
    if ((!result || conflicts.count || has_settled(&merger)) && take_generated_file(m, &merger)) return NULL;
    if (!result) return invalid_result(m, &merger);
    sct_reporter reporter = { merger.noise, .result = result };
    if (separate(m, &reporter, &merger, conflicts)) return NULL;
    m->merged->text = result->text;
    bool is_new = m->read.texts[SCT_BASE].len == 0;
    m->merged->is_union = is_new && conflicts.count == 0 && each_side_has_more(m);
    if ((m->merged->is_union && have_two_ids(&m->versions)) || (is_new && have_different_entities(&merger)))
        return "each side added a different file with this name";
    if (conflicts.count == 0 &&
        !keeps_comments(m->arena, result->engine, (sct_str[]){ docs[SCT_BASE]->text, result->text },
                        (sct_str[]){ docs[SCT_OURS]->text, docs[SCT_THEIRS]->text }))
        return "merging by ID would lose a comment that one side wrote";
    if (!report_settled(m, &reporter, &merger)) return invalid_result(m, &merger);
    SCT_EACH (const sct_conflict_record, conflict, conflicts) {
        sct_conflict report;
        if (conflict->refusal) return conflict->refusal;
        if (!sct_report_conflict(&report, &reporter, conflict)) return invalid_result(m, &merger);
        add_conflict(m, report);
        if (conflict->keeping)
            SCT_PUSH(m->arena, m->merged->keeping, (sct_decision){ report.key, conflict->keeping, NULL });
    }
    restore_order(m);
    const char *failure = m->merged->unresolved ? mark_conflicts(m, &merger, result) : NULL;
    if (!failure) restore_items(m);
    return failure;
}

/* Damaged inputs. */

static void merge_texts(merging *m);

/* Returns NULL if that reading cannot be merged by ID either. */
static const sct_merged *merge_reading(const merging *m, const sct_str texts[SCT_SIDES], sct_choice favor) {
    merging reading = { .opts = m->opts,
                        .arena = m->arena,
                        .merged = SCT_NEW(m->arena, sct_merged),
                        .settings = m->settings,
                        .is_repaired = true };
    reading.opts.favor = favor;
    reading.read.folder = m->read.folder;
    reading.read.workspace = m->versions.workspace;
    reading.merged->own_path = m->merged->own_path;
    memcpy(reading.read.texts, texts, sizeof reading.read.texts);
    merge_texts(&reading);
    return sct_merged_is_whole_conflict(reading.merged) ? NULL : reading.merged;
}

static void adopt(merging *m, const sct_merged *reading) {
    m->merged->text = reading->text;
    m->merged->conflicts = reading->conflicts;
    m->merged->settled = reading->settled;
    m->merged->unresolved = reading->unresolved;
}

/* The first line in which two texts differ, as each has it. */
static void show_difference(sct_conflict *conflict, sct_arena *arena, sct_str ours, sct_str theirs) {
    enum { MAX_BYTES = 400 };
    uint32_t start = sct_line_start(ours, (uint32_t)sct_str_shared_start(ours, theirs));
    const char **shown[] = { &conflict->ours, &conflict->theirs };
    for (int i = 0; i < 2; i++) {
        sct_str line = sct_str_from(i ? theirs : ours, start);
        line = sct_str_trim(sct_str_cut(&line, '\n'));
        *shown[i] = line.len && line.len < MAX_BYTES ? sct_str_copy(arena, line).ptr : NULL;
    }
}

/* The result of one reading, in which a side's damaged lines are as they were if that is the side chosen. */
static sct_str text_of_reading(const merging *m, const sct_readings *readings, const sct_merged *merged,
                               sct_side side) {
    if (readings->lossy_side != side) return merged->text;
    return sct_restore_damage(m->arena, merged->text, readings->texts[0][side],
                              sct_with_line_ending(m->arena, m->read.texts[side], m->style.line_end));
}

/* Merges both readings of the damage. If they give one result, it did not matter; otherwise it is one more
 * conflict. It returns false if the whole file must be one. */
static bool merge_around_damage(merging *m, const char *damage) {
    sct_str texts[SCT_SIDES];
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        texts[side] = sct_with_line_ending(m->arena, m->read.texts[side], m->style.line_end);
    sct_readings readings;
    if (m->is_repaired || file_conflict(m, SCT_WHOLE_FILE_KEY, "").choice ||
        !sct_find_readings(&readings, m->arena, m->opts.path, texts))
        return false;
    const sct_merged *merged[2], *favored[2];
    for (int i = 0; i < 2; i++) {
        merged[i] = merge_reading(m, readings.texts[i], m->opts.favor);
        favored[i] = merged[i] && merged[i]->unresolved
                         ? merge_reading(m, readings.texts[i], i ? SCT_TAKE_THEIRS : SCT_TAKE_OURS)
                         : merged[i];
        if (!favored[i]) return false;
    }
    adopt(m, merged[0]);
    if (readings.lossy_side == SCT_SIDES && sct_str_eq(merged[0]->text, merged[1]->text)) {
        add_settled(
            m, (sct_settled){
                   .id = "",
                   .name = "",
                   .field = "",
                   .reason = sct_str_format(m->arena, "%s; the result does not depend on it", damage).ptr });
        return true;
    }
    sct_conflict conflict =
        file_conflict(m, "damage", sct_str_format(m->arena, "%s; the rest is merged", damage).ptr);
    conflict.choices = 1U << SCT_TAKE_OURS | 1U << SCT_TAKE_THEIRS;
    if (readings.lossy_side != SCT_SIDES)
        conflict.choices &= ~(1U << (readings.lossy_side == SCT_OURS ? SCT_TAKE_OURS : SCT_TAKE_THEIRS));
    sct_str parts[SCT_SIDES] = { { 0 },
                                 text_of_reading(m, &readings, favored[0], SCT_OURS),
                                 text_of_reading(m, &readings, favored[1], SCT_THEIRS) };
    const sct_str chosen[SCT_SIDES] = { { 0 },
                                        text_of_reading(m, &readings, merged[0], SCT_OURS),
                                        text_of_reading(m, &readings, merged[1], SCT_THEIRS) };
    show_difference(&conflict, m->arena, chosen[SCT_OURS], chosen[SCT_THEIRS]);
    size_t count = 1;
    if (conflict.choice == SCT_TAKE_OURS || conflict.choice == SCT_TAKE_THEIRS) {
        sct_side side = sct_side_chosen(conflict.choice, SCT_OURS);
        adopt(m, merged[side == SCT_THEIRS]);
        m->merged->text = chosen[side];
    } else {
        conflict.choice = SCT_UNDECIDED;
        m->merged->text = sct_mark_lines(&count, m->arena, parts, &m->style);
    }
    add_conflict(m, conflict);
    return count > 0;
}

static void merge_unreadable(merging *m, const sct_doc *unreadable) {
    sct_side side = SCT_BASE;
    while (side < SCT_THEIRS && m->versions.docs[side] != unreadable) side++;
    size_t count = 1;
    if (unreadable->error.rule == SCT_RULE_UNREADABLE && m->opts.flags & SCT_MERGE_PLAIN_TEXT)
        m->merged->text = sct_mark_lines(&count, m->arena, m->read.texts, &m->style);
    if (count == 0) return;
    sct_error err;
    bool has_place = sct_doc_fail(unreadable, &err) == SCT_ERR_SYNTAX;
    const char *place = has_place ? sct_str_format(m->arena, ", at line %u", (unsigned)err.line).ptr : "";
    const char *damage =
        sct_str_format(m->arena, "in %s%s, %s", side_names[side], place, unreadable->error.text).ptr;
    if (!has_place || !merge_around_damage(m, damage))
        give_up(m, "the file cannot be merged by ID: %s", damage);
}

/* Any inputs. */

static void merge_changed(merging *m) {
    sct_read_inputs read = m->read;
    if (read.texts[SCT_OURS].len == 0 || read.texts[SCT_THEIRS].len == 0) {
        give_up(m, "one side emptied the file, and the other changed it");
        return;
    }
    const char *failure = NULL;
    const sct_doc *unreadable;
    m->places.arena = m->arena;
    do {
        m->starts_again = false;
        if (m->versions.workspace) m->read.workspace = m->versions.workspace;
        unreadable = sct_versions_open(&m->versions, m->arena, m->opts.path, &m->read, SCT_SIDES);
        const sct_engine *engine = unreadable ? NULL : m->versions.docs[SCT_OURS]->engine;
        sct_error why;
        if (engine && sct_engine_require(engine, engine->merge, "merging by ID", NULL, &why) != SCT_OK)
            failure = sct_str_copy(m->arena, sct_str_of(why.text)).ptr;
        else if (engine)
            failure = merge_by_id(m);
    } while (m->starts_again);
    m->read = read;
    if (failure && !sct_versions_index(&m->versions)) unreadable = sct_versions_unreadable(&m->versions);
    if (unreadable)
        merge_unreadable(m, unreadable);
    else if (failure)
        give_up(m, "%s", failure);
}

static void merge_texts(merging *m) {
    const sct_str *texts = m->read.texts;
    m->style = (sct_marker_style){ m->opts.marker_size ? m->opts.marker_size : 7,
                                   m->opts.ours_label ? m->opts.ours_label : "ours",
                                   m->opts.theirs_label ? m->opts.theirs_label : "theirs",
                                   sct_line_ending(texts[SCT_OURS]) };
    bool is_alone = m->outside_uses.count == 0; /* else what one side did may conflict with another file */
    if (is_alone &&
        (sct_str_eq(texts[SCT_BASE], texts[SCT_THEIRS]) || sct_str_eq(texts[SCT_OURS], texts[SCT_THEIRS])))
        m->merged->text = texts[SCT_OURS];
    else if (is_alone && sct_str_eq(texts[SCT_BASE], texts[SCT_OURS]))
        m->merged->text = texts[SCT_THEIRS];
    else if (sct_str_among(m->attribute, "unset binary"))
        give_up(m, "git's attributes turn merging off for this file, so our version was kept");
    else if (m->attribute.len)
        give_up(m,
                "git's attributes now say merge=%.*s for this file; run `scenetool init`, and then "
                "`git checkout --merge` on the file",
                SCT_FMT(m->attribute));
    else
        merge_changed(m);
}

/* The public functions. */

/* Git gives a driver temporary files with such names, at the top of the work tree. */
static sct_status find_attribute(merging *m, sct_error *err) {
    sct_arena *scratch = sct_arena_child(m->arena);
    sct_git *git = NULL;
    if (sct_str_starts(sct_str_of(m->inputs[SCT_OURS].path), ".merge_file_") &&
        sct_git_open(&git, scratch, m->opts.repository, NULL) == SCT_OK)
        m->attribute = sct_str_copy(m->arena, sct_hidden_merge_attribute(git, m->opts.path));
    SCT_TRY(sct_git_status(git, err));
    sct_arena_free(scratch);
    return SCT_OK;
}

/* The file itself may be new to the workspace. */
static sct_project *find_project(const merging *m) {
    sct_str path = sct_path_join(m->arena, m->workspace->working_folder, sct_str_of(m->opts.path));
    sct_file *file;
    while (!(file = sct_workspace_at(m->workspace, path)) && sct_path_folder(path).len < path.len)
        path = sct_path_folder(path);
    return file ? sct_project_around(m->workspace, file, NULL) : NULL;
}

/* A driver that stopped here would leave no markers, so an invalid settings file is only a warning. */
static void find_settings(merging *m) {
    sct_error err;
    sct_project *project = m->workspace ? find_project(m) : NULL;
    if ((project
             ? sct_project_settings(&m->settings, project, &err)
             : sct_settings_near(&m->settings, m->arena, m->opts.repository, m->opts.path, &err)) == SCT_OK)
        return;
    m->settings = NULL;
    const char *message = sct_str_format(m->arena, "%s; merging without these settings", err.text).ptr;
    sct_log_finding(m->opts.log, &(sct_finding){ SCT_WARNING, err.line, err.column, .file = err.file,
                                                 .message = message });
}

static sct_status merge(sct_arena *arena, void *context, sct_error *err) {
    merging *m = context;
    m->arena = arena;
    m->merged = SCT_NEW(arena, sct_merged);
    m->merged->arena = arena;
    if (!m->opts.path) m->opts.path = m->inputs[SCT_OURS].path ? m->inputs[SCT_OURS].path : "ours";
    sct_str folder = { 0 };
    if (m->opts.repository) SCT_TRY(sct_working_folder(&folder, arena, m->opts.repository, err));
    m->merged->folder = folder.ptr;
    SCT_TRY(sct_inputs_read(&m->read, arena, m->opts.repository, m->opts.path, m->inputs, SCT_SIDES, err));
    m->read.workspace = m->workspace;
    find_settings(m);
    SCT_TRY(find_attribute(m, err));
    m->merged->own_path = sct_str_copy(arena, sct_str_of(m->opts.path)).ptr;
    sct_git *lfs = sct_lfs_unwrap(arena, m->opts.repository, m->opts.path, m->read.texts, SCT_SIDES);
    memcpy(m->merged->inputs, m->read.texts, sizeof m->merged->inputs);
    if (m->inputs[SCT_OURS].path)
        m->merged->ours_path = sct_str_copy(arena, sct_str_of(m->inputs[SCT_OURS].path)).ptr;
    merge_texts(m);
    if (m->opts.flags & SCT_MERGE_EXPLAIN && m->merged->unresolved == 0)
        m->merged->provenance = sct_find_provenance(arena, &m->opts, m->read.texts, m->merged->text);
    if (lfs) SCT_TRY(sct_lfs_wrap(&m->merged->text, lfs, err));
    *m->out = m->merged;
    return SCT_OK;
}

sct_status sct_merge(sct_merged **out, sct_input base, sct_input ours, sct_input theirs,
                     const sct_merge_opts *opts, sct_error *err) {
    merging call = { .out = out, .inputs = { base, ours, theirs } };
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(&call.opts, sizeof call.opts, opts, err));
    if (call.opts.favor > SCT_TAKE_THEIRS)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "only ours or theirs can be favoured");
    return sct_call(&kept, merge, &call, err);
}

sct_status sct_merge_in(sct_merged **out, sct_workspace *workspace, const sct_str texts[SCT_SIDES],
                        sct_outside_uses uses, const sct_merge_opts *opts, sct_error *err) {
    merging call = { out, .opts = *opts, workspace, uses };
    sct_arena *kept;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        call.inputs[side] = (sct_input){ opts->path, texts[side] };
    return sct_call(&kept, merge, &call, err);
}

bool sct_is_only_resaved(sct_arena *arena, sct_workspace *workspace, const char *path, sct_str before,
                         sct_str after) {
    sct_arena *scratch = sct_arena_child(arena);
    const sct_engine *engine = sct_engine_recognise(after, sct_str_of(path));
    const sct_changes *changes =
        engine && before.len ? sct_changes_between(scratch, workspace, path, before, after, SCT_DIFF_UNNAMED)
                             : NULL;
    const sct_str old[2] = { before, before }, new[2] = { after, after };
    bool is_resaved = changes && changes->list.count == 0 && keeps_comments(scratch, engine, old, new);
    sct_arena_free(scratch);
    return is_resaved;
}
