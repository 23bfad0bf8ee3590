/* What an ID means, and which dialect a file is in. */
#include "hazel/hazel.h"

#include "base/number.h"
#include "base/path.h"

#include <inttypes.h>

bool sct_hazel_read_u64(uint64_t *out, sct_str text) {
    if (sct_str_starts(text, "+")) text = sct_str_from(text, 1);
    if (text.len < 2 || text.ptr[0] != '0') return sct_parse_digits(out, text, 10);
    return sct_to_lower(text.ptr[1]) == 'x' ? sct_parse_digits(out, sct_str_from(text, 2), 16)
                                            : sct_parse_digits(out, text, 8);
}

sct_str sct_hazel_id_key(sct_arena *arena, sct_str text) {
    if (text.len && text.ptr[0] >= '1' && text.ptr[0] <= '9') return text;
    uint64_t number;
    if (sct_hazel_read_u64(&number, text))
        return number ? sct_str_format(arena, "%" PRIu64, number) : SCT_STR("");
    return sct_str_among(text, "-1 ~ null 00000000-0000-0000-0000-000000000000") ? SCT_STR("") : text;
}

const sct_node *sct_hazel_id_node(const sct_node *body, sct_role role) {
    if (!body || body->kind != SCT_MAP) return NULL;
    if (role == SCT_ROLE_ASSET) return sct_node_get_any(body, SCT_HAZEL_HANDLE_KEYS);
    const sct_node *id = sct_node_get_any(body, SCT_HAZEL_ID_KEYS " ID UUID");
    if (sct_node_text(id).len) return id;
    const sct_node *nested =
        sct_node_get_any(sct_node_get_any(body, "Tag IDComponent TagComponent"), "ID UUID");
    return nested ? nested : id;
}

static bool has_id(const sct_object *object) {
    return object->role == SCT_ROLE_ENTITY || object->role == SCT_ROLE_ASSET;
}

/* Such as a hyphenated UUID; but not a note like `EntityID HERE`, nor a number that is out of range. */
static bool is_text_id(sct_str key) {
    double number;
    return !sct_str_has(key, " ") && (key.len >= 32 || !sct_parse_double(&number, key));
}

static bool is_number_id(sct_str key) {
    uint64_t number;
    return sct_parse_digits(&number, key, 10) && key.ptr[0] != '0';
}

void sct_hazel_judge_ids(sct_doc *doc) {
    size_t numbers = 0, texts = 0;
    SCT_EACH (sct_object, object, doc->objects) {
        if (!has_id(object)) continue;
        bool is_number = is_number_id(object->key);
        numbers += is_number;
        texts += !is_number && object->key.len && is_text_id(object->key);
        if (!is_number) object->flags |= SCT_OBJECT_BAD_ID;
    }
    if (texts <= numbers || sct_path_has_extension(sct_str_of(doc->path), "hazel")) return;
    SCT_EACH (sct_object, object, doc->objects)
        if (has_id(object) && object->key.len && is_text_id(object->key))
            object->flags &= (uint8_t)~SCT_OBJECT_BAD_ID;
}

static unsigned dialect_of(const sct_node *entity) {
    const sct_node *transform = sct_node_get(entity, "TransformComponent");
    bool has_links = sct_node_get_any(entity, "Parent Children") != NULL;
    if (!sct_node_get(entity, "TagComponent") && entity->first && entity->first->next &&
        !sct_node_get(transform, "Translation"))
        return SCT_HAZEL_FORK;
    if (sct_node_get(transform, "Position")) return has_links ? SCT_HAZEL_BIG : SCT_HAZEL_FORK;
    return has_links ? SCT_HAZEL_FORK : SCT_HAZEL_PUBLIC_LIKE;
}

/* A few entities vote, so that one damaged entity does not decide. */
void sct_hazel_find_dialect(sct_doc *doc) {
    enum { VOTERS = 5 };
    unsigned votes[SCT_HAZEL_BIG + 1] = { 0 }, voters = 0;
    doc->dialect = SCT_HAZEL_PUBLIC_LIKE;
    for (size_t i = 0; i < doc->objects.count && voters < VOTERS; i++) {
        const sct_object *object = &doc->objects.items[i];
        const sct_node *entity = object->role == SCT_ROLE_ENTITY ? sct_doc_body(doc, object) : NULL;
        if (!entity) continue;
        voters++;
        unsigned dialect = dialect_of(entity);
        if (++votes[dialect] > votes[doc->dialect]) doc->dialect = dialect;
    }
    if (doc->dialect == SCT_HAZEL_PUBLIC_LIKE && sct_path_has_extension(sct_str_of(doc->path), "hazel"))
        doc->dialect = SCT_HAZEL_PUBLIC;
}

bool sct_hazel_is_readable_id(const sct_doc *doc, sct_str key) {
    if (is_number_id(key)) return true;
    SCT_EACH (const sct_object, object, doc->objects)
        if (has_id(object) && !(object->flags & SCT_OBJECT_BAD_ID) && !is_number_id(object->key))
            return key.len && is_text_id(key);
    return false;
}
