/* The checks that only Unity's files need. */
#include "base/path.h"
#include "text/yaml.h"
#include "unity/unity.h"

static bool has_ref(const sct_doc *doc, uint32_t referrer, sct_ref_kind kind, uint8_t flags) {
    return sct_unity_ref_of(doc, referrer, kind, flags) != NULL;
}

/* Unity's own editor classes have no script, and name their class instead. */
static void check_scripts(sct_doc *doc) {
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_object *object = &doc->objects.items[i];
        if (object->tag != SCT_UNITY_MONO_BEHAVIOUR || object->role != SCT_ROLE_COMPONENT ||
            has_ref(doc, i, SCT_REF_ASSET, SCT_REF_SCRIPT) || has_ref(doc, i, SCT_REF_OBJECT, SCT_REF_SCRIPT))
            continue;
        const sct_node *script = sct_node_get(sct_unity_fields(doc, object), "m_Script");
        if (!script) continue;
        sct_problem problem = { SCT_RULE_MISSING_ASSET, SCT_WARNING, i, script->span.start,
                                .subject = object->key };
        problem.hint = "assign its script again, or remove the component";
        sct_problems_add(&doc->problems, doc->arena, problem, "the component has no script");
    }
}

sct_objects sct_unity_unlisted_roots(sct_arena *arena, sct_doc *doc) {
    const sct_object *roots = sct_doc_find(doc, SCT_STR(SCT_UNITY_SCENE_ROOTS_ID));
    sct_objects unlisted = { 0 };
    if (!roots || roots->tag != SCT_UNITY_SCENE_ROOTS) return unlisted;
    sct_map listed = { .arena = arena };
    SCT_EACH (const sct_ref, ref, doc->refs)
        if (ref->kind == SCT_REF_CHILD) sct_map_add(&listed, ref->target, 0);
    for (uint32_t i = 0; i < doc->objects.count; i++) {
        const sct_object *object = &doc->objects.items[i];
        bool is_placed = object->flags & SCT_OBJECT_INSTANCE ||
                         (object->role == SCT_ROLE_COMPONENT && sct_unity_is_transform(object));
        if (is_placed && !has_ref(doc, i, SCT_REF_PARENT, 0) && !sct_map_has(&listed, object->key))
            SCT_PUSH(arena, unlisted, i);
    }
    return unlisted;
}

static void check_roots(sct_doc *doc) {
    sct_objects unlisted = sct_unity_unlisted_roots(doc->arena, doc);
    SCT_EACH (const uint32_t, root, unlisted) {
        sct_problem problem = { SCT_RULE_HIERARCHY, SCT_WARNING, *root,
                                doc->objects.items[*root].id_span.start, .hint = "run `scenetool fix`" };
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "the object has no parent, but is not among the scene's roots");
    }
}

static bool prefab_lacks(sct_project *project, sct_file *prefab, sct_str key) {
    sct_doc *doc = sct_workspace_doc(project->workspace, prefab, NULL);
    if (doc->error.text || sct_doc_find(doc, key)) return false;
    sct_arena *scratch = sct_arena_child(project->workspace->arena);
    sct_expansion *x;
    bool lacks = sct_expand(&x, scratch, project, prefab, NULL) == SCT_OK && !x->scene->contains_opaque &&
                 !sct_expansion_find(x, x->scene, key);
    sct_arena_free(scratch);
    return lacks;
}

static void check_prefab_fields(sct_project *project, sct_file *file, sct_doc *doc) {
    sct_map seen = { .arena = doc->arena };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->kind != SCT_REF_ASSET || ref->flags || !ref->target.len ||
            sct_str_among(ref->target, "0 100100000"))
            continue;
        sct_file *prefab = sct_project_resolve(project, file, ref).file;
        if (!prefab || !sct_path_has_extension(prefab->name, "prefab")) continue;
        sct_str name = sct_str_format(doc->arena, "%.*s %.*s", SCT_FMT(ref->asset), SCT_FMT(ref->target));
        if (!sct_map_add(&seen, name, 0) || !prefab_lacks(project, prefab, ref->target)) continue;
        sct_problem problem = { SCT_RULE_DANGLING_REFERENCE, SCT_WARNING, ref->referrer,
                                ref->target_span.start, .subject = name };
        problem.hint = "the field reads as null; set it again";
        sct_problems_add(&doc->problems, doc->arena, problem, "%.*s refers to %.*s, which is not in %s",
                         SCT_FMT(ref->field), SCT_FMT(ref->target), prefab->name.ptr);
    }
}

/* A sheet's .meta file lists the fileID of every sprite that it has had, so one that is nowhere in it is
 * dead. A Tilemap keeps the sprites of its free slots. */
static void check_sprites(sct_project *project, sct_file *file, sct_doc *doc) {
    sct_map seen = { .arena = doc->arena };
    SCT_EACH (const sct_ref, ref, doc->refs) {
        if (ref->kind != SCT_REF_ASSET || ref->flags || !ref->target.len ||
            sct_str_matches(ref->target, SCT_STR("213?????")) || sct_str_ends(ref->target, "00000") ||
            doc->objects.items[ref->referrer].tag == SCT_UNITY_TILEMAP)
            continue;
        sct_target sheet = sct_project_resolve(project, file, ref);
        if (!sheet.file || !sheet.asset ||
            !sct_path_has_extension(sheet.file->name, "png jpg jpeg gif bmp tga psd tif tiff"))
            continue;
        sct_str name = sct_str_join(doc->arena, ref->asset, ' ', ref->target);
        if (!sct_map_add(&seen, name, 0)) continue;
        sct_str meta = sct_workspace_doc(project->workspace, sheet.asset->id_file, NULL)->text;
        if (sct_str_find(meta, ref->target) != SCT_NO_INDEX || !sct_str_has(meta, "\nTextureImporter:") ||
            !sct_str_has(meta, " spriteSheet:"))
            continue;
        sct_problem problem = { SCT_RULE_DANGLING_REFERENCE,
                                SCT_WARNING,
                                ref->referrer,
                                ref->target_span.start,
                                .hint = "the field reads as null; choose the sprite again",
                                .subject = name };
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "%.*s refers to the sprite %.*s, which is not in %s", SCT_FMT(ref->field),
                         SCT_FMT(ref->target), sheet.file->name.ptr);
    }
}

/* Unity's reader is based on libyaml, and stops with "Control characters are not allowed". */
static void check_characters(sct_doc *doc) {
    size_t at = sct_yaml_find_unprintable(doc->text);
    if (at == SCT_NO_INDEX) return;
    sct_str character = sct_str_from(doc->text, at);
    character.len = sct_utf8_length(character);
    sct_problem problem = { SCT_RULE_SYNTAX, SCT_ERROR, SCT_NONE, (uint32_t)at,
                            .hint = character.len
                                        ? "delete it, or write the text in double quotes with that escape"
                                        : "save the file as UTF-8" };
    sct_buf escape = { .arena = doc->arena };
    sct_yaml_quote(&escape, character, true);
    if (character.len)
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "Unity refuses a file that has the control character %s unescaped",
                         sct_buf_str(&escape).ptr);
    else
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "this text is not UTF-8, so Unity refuses the file");
}

/* Unity finds a listed scene by its GUID or else by its path, and one under Assets is in no package. */
static void check_listed_scene(sct_project *project, sct_doc *doc, const sct_node *scene) {
    const sct_node *path = sct_node_get(scene, "path");
    sct_str guid = sct_unity_guid(doc->arena, sct_node_text(sct_node_get(scene, "guid")));
    if (!path || sct_node_number(sct_node_get(scene, "enabled"), 1) == 0 ||
        sct_project_target_by_id(project, guid).file)
        return;
    if (path->text.len && (!sct_str_starts(path->text, "Assets/") ||
                           sct_project_target_by_path(project, project->root, path->text).file))
        return;
    sct_problem problem = { SCT_RULE_MISSING_ASSET,
                            path->text.len ? SCT_ERROR : SCT_WARNING,
                            0,
                            path->entry,
                            .hint = "restore the scene, or take it out of the build settings",
                            .subject = guid.len ? guid : path->text };
    SCT_EACH (sct_problem, old, doc->problems) { /* the GUID alone may have been reported */
        if (old->rule != problem.rule || !sct_str_eq(old->subject, guid)) continue;
        if (old->severity == SCT_ERROR) return;
        *old = doc->problems.items[--doc->problems.count];
        break;
    }
    if (path->text.len)
        sct_problems_add(&doc->problems, doc->arena, problem,
                         "the build has the scene %.*s, which is not there", SCT_FMT(path->text));
    else
        sct_problems_add(&doc->problems, doc->arena, problem, "the build has a scene with no path");
}

static void check_build_settings(sct_project *project, sct_doc *doc) {
    if (project->root_kind != SCT_ROOT_PROJECT_FILE || doc->objects.count == 0 ||
        !sct_str_is(doc->objects.items->type, "EditorBuildSettings"))
        return;
    SCT_EACH_CHILD (scene, sct_node_get(sct_unity_fields(doc, doc->objects.items), "m_Scenes"))
        check_listed_scene(project, doc, scene);
}

void sct_unity_check_doc(sct_project *project, sct_file *file, sct_doc *doc) {
    check_characters(doc);
    check_scripts(doc);
    check_roots(doc);
    check_prefab_fields(project, file, doc);
    check_sprites(project, file, doc);
    check_build_settings(project, doc);
}
