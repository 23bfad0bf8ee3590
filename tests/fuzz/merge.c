/* A merge, judged by its promises. The input is a bundle of base, ours and theirs. Of the merge's rules the
 * judge knows only what is derived or written on demand: it counts the words that each version holds, and the
 * errors. */
#include "support/support.h"

#include "fuzz/fuzz.h"
#include "support/oracle.h"

#include "base/number.h"
#include "compare/entries.h"
#include "document/problems.h"
#include "engine/engine.h"
#include "text/lines.h"

#include <scenetool/merge.h>

enum { BASE, OURS, THEIRS, RESULT, VERSIONS };

typedef struct outcome {
    sct_str text;
    size_t conflicts, unsettled;
    bool by_id, has_settled;
} outcome;

static outcome merge(sct_arena *arena, const sct_str texts[], sct_choice favor) {
    sct_merged *merged;
    sct_error err;
    sct_status status =
        sct_merge(&merged, (sct_input){ "base", texts[BASE] }, (sct_input){ "ours", texts[OURS] },
                  (sct_input){ "theirs", texts[THEIRS] },
                  &SCT_MERGE_OPTS(.flags = favor ? SCT_MERGE_EXPLAIN : 0, .favor = favor), &err);
    FUZZ_REQUIRE(status == SCT_OK, "a merge failed: %s", err.text);
    outcome o = { sct_str_copy(arena, sct_merged_text(merged)), 0, sct_merged_unsettled_count(merged), true,
                  sct_merged_settled(merged, 0) != NULL };
    for (const sct_conflict *conflict; (conflict = sct_merged_conflict(merged, o.conflicts)); o.conflicts++)
        o.by_id &= strcmp(conflict->key, "file") != 0;
    sct_merged_free(merged);
    return o;
}

typedef struct version {
    sct_doc *doc;            /* NULL if it cannot be read */
    sct_map has, ids;        /* a list of roots may come to name an ID */
    sct_strs words, lasting; /* the second are those that a merge may not drop */
    bool has_error[SCT_RULE_COUNT];
} version;

/* The next word, or nothing. Numbers are left out, since they may be noise, derived or renumbered. */
static sct_str take_word(sct_str *text) {
    while (text->len) {
        size_t length = 0, digits = 0;
        for (; length < text->len && (sct_is_letter(text->ptr[length]) || sct_is_digit(text->ptr[length]));
             length++)
            digits += sct_is_digit(text->ptr[length]);
        sct_str word = sct_str_head(*text, length);
        *text = sct_str_from(*text, length + 1);
        if (length > 1 && !digits) return word;
    }
    return SCT_STR("");
}

static void add_words(version *v, sct_str text, bool lasts) {
    for (sct_str word; (word = take_word(&text)).len;) {
        if (sct_map_add(&v->has, word, 0)) SCT_PUSH(v->has.arena, v->words, word);
        if (lasts) SCT_PUSH(v->has.arena, v->lasting, word);
    }
}

/* Local IDs may be renumbered too, packed cells are spelled anew, and a tilemap's tables are made anew. */
static void add_values(version *v, const sct_rulebook *book, const sct_node *parent, const sct_node *node,
                       bool lasts) {
    if (sct_str_is(node->key, "id") || sct_str_matches(node->key, SCT_STR("m_Tile*Array")) ||
        (node->kind == SCT_CALL && sct_str_among(node->text, "ExtResource SubResource PackedByteArray")))
        return;
    lasts = lasts && sct_rule_for(book, parent, (const sct_node *[SCT_SIDES]){ node }).shape != SCT_DERIVED;
    if (node->kind == SCT_SCALAR && node->text.len) add_words(v, node->text, lasts);
    SCT_EACH_CHILD (child, node) add_values(v, book, node, child, lasts);
}

static version read_version(sct_arena *arena, sct_str text) {
    version v = { sct_doc_open(arena, "ours", text, NULL), .has.arena = arena, .ids.arena = arena };
    if (!sct_doc_index(v.doc)) return (version){ 0 };
    sct_check_structure(v.doc);
    SCT_EACH (const sct_problem, flaw, v.doc->problems)
        v.has_error[flaw->rule] |= flaw->severity == SCT_ERROR;
    sct_rulebook book = sct_rulebook_make(arena, v.doc->engine, NULL);
    SCT_EACH (const sct_object, object, v.doc->objects) {
        const sct_node *body = sct_doc_body(v.doc, object);
        book.type = object->type;
        for (sct_str id = object->id, word; (word = take_word(&id)).len;) sct_map_add(&v.ids, word, 0);
        if (body)
            add_values(&v, &book, NULL, body,
                       !book.rules->lifetime || book.rules->lifetime(object) != SCT_POINTER);
    }
    return v;
}

static bool has(const version *v, sct_str word) {
    return sct_map_has(&v->has, word);
}

/* What nobody wrote may be dropped, if the merge says so. */
static void judge_clean(sct_arena *arena, const sct_str texts[VERSIONS], bool has_settled) {
    version v[VERSIONS];
    const char *result = texts[RESULT].ptr;
    for (int i = 0; i < VERSIONS; i++) v[i] = read_version(arena, texts[i]);
    if (!v[BASE].doc || !v[OURS].doc || !v[THEIRS].doc) return;
    FUZZ_REQUIRE(v[RESULT].doc, "a clean merge is damaged:\n%s", result);
    for (sct_rule rule = 0; rule < SCT_RULE_COUNT; rule++)
        FUZZ_REQUIRE(!v[RESULT].has_error[rule] || v[OURS].has_error[rule] || v[THEIRS].has_error[rule],
                     "a clean merge has a new fault, %s:\n%s", sct_rule_id(rule), result);
    SCT_EACH (const sct_str, word, v[RESULT].words)
        FUZZ_REQUIRE(has(&v[OURS], *word) || has(&v[THEIRS], *word) || sct_map_has(&v[RESULT].ids, *word),
                     "`%.*s` is invented:\n%s", SCT_FMT(*word), result);
    for (int side = OURS; side <= THEIRS && !has_settled; side++)
        SCT_EACH (const sct_str, word, v[side].lasting)
            FUZZ_REQUIRE(has(&v[BASE], *word) || has(&v[RESULT], *word), "`%.*s` is lost:\n%s",
                         SCT_FMT(*word), result);
}

static void judge_conflict(sct_arena *arena, const sct_str texts[VERSIONS], bool by_id) {
    bool is_opaque = false;
    for (int i = BASE; i <= THEIRS; i++) is_opaque |= sct_is_binary(texts[i]) || sct_is_lfs_pointer(texts[i]);
    FUZZ_REQUIRE(is_opaque ? by_id || sct_str_eq(texts[RESULT], texts[OURS])
                           : sct_find_conflict_marker(texts[RESULT], true) != SCT_NO_INDEX,
                 "a conflict has no markers:\n%s", texts[RESULT].ptr);
    for (sct_choice favor = SCT_TAKE_OURS; by_id && favor <= SCT_TAKE_THEIRS; favor++) {
        outcome favoured = merge(arena, texts, favor);
        FUZZ_REQUIRE(favoured.unsettled || sct_text_is_valid(arena, "ours", favoured.text),
                     "a settled merge is damaged:\n%s", favoured.text.ptr);
    }
}

void fuzz_merge(sct_arena *arena, sct_str input) {
    sct_str head, texts[VERSIONS];
    fuzz_files files = fuzz_unbundle(&head, arena, input);
    if (files.count < RESULT) return;
    for (int i = BASE; i <= THEIRS; i++) texts[i] = files.items[i].text;
    FUZZ_REQUIRE(test_copying_agrees(texts[THEIRS], texts[OURS]), "copying from ours misreads theirs");
    outcome o = merge(arena, texts, SCT_UNDECIDED);
    texts[RESULT] = o.text;
    if (o.unsettled)
        judge_conflict(arena, texts, o.by_id);
    else
        judge_clean(arena, texts, o.has_settled);
}
