/* Each path is followed in every scene that holds it, and written again for the tree as it will be. A script
 * or an animation may serve many entities, so it changes only if they all need the same new path. */
#include "change/paths.h"

#include "engine/edit.h"

typedef struct sct_scene_entity scene_entity;

sct_entity_change *sct_entity_change_of(sct_entity_changes *changes, const sct_expansion *x,
                                        const scene_entity *entity) {
    sct_entity_set *set = &changes->entities;
    size_t index = sct_map_get(&set->by_key, sct_entity_key(set->arena, entity, x->scene));
    if (index < changes->count) return &changes->items[index];
    sct_entity_set_add(set, x, entity);
    SCT_PUSH(set->arena, *changes, (sct_entity_change){ entity->name, .new_name = entity->name });
    return &changes->items[changes->count - 1];
}

void sct_entity_changes_move(sct_entity_changes *changes, const sct_expansion *x, const scene_entity *entity,
                             const scene_entity *parent) {
    sct_entity_change *change = sct_entity_change_of(changes, x, entity);
    change->is_moved = true;
    change->parent = parent ? sct_entity_key(changes->entities.arena, parent, x->scene) : SCT_STR("");
}

/* A path, and what became of it in all the scenes that hold it. */
typedef struct place {
    sct_entity_ref ref; /* without its entities */
    bool *is_known;     /* for each step: it led to an entity, or into a source that cannot be read */
    sct_str new_path;   /* a NULL ptr if nothing needs it changed */
    bool is_disputed;   /* something needs it as it is, or changed in another way */
    const char *cause;  /* as in "Door that is not renamed" */
    const char *why;    /* it cannot follow */
} place;

typedef struct updater {
    sct_arena *arena;
    sct_project *project;
    const sct_entity_changes *changes;
    bool names_are_ids, has_moves;
    sct_map old_names, renamed_names;
    sct_map kept_names; /* the old names that other entities have too */
    SCT_VEC(place) places;
    sct_map by_place;
    sct_path_updates result;
} updater;

static void report(updater *u, const sct_entity_ref *ref, bool is_doubt, const char *message) {
    SCT_PUSH(u->arena, u->result.problems,
             (sct_path_problem){ ref->file, ref->text, ref->span.start, is_doubt, message });
}

static void report_entity(updater *u, const sct_expansion *x, const scene_entity *entity, const char *what) {
    const sct_doc *doc = x->scene->doc;
    sct_entity_ref ref = { .file = x->scene->file,
                           .text = doc->text,
                           .span = doc->objects.items[entity->object].id_span };
    report(u, &ref, false, sct_why(u->arena, "%s %s", sct_entity_path(u->arena, entity).ptr, what));
}

/* The tree as it will be */

typedef struct future {
    sct_str name;
    const scene_entity *parent;
    sct_str new_ancestors;
    bool has_namesake; /* it will get a sibling of the same name */
} future;

typedef struct new_tree {
    sct_arena *arena;
    future *futures; /* for each entity */
    SCT_VEC(const scene_entity *) changed;
} new_tree;

static const scene_entity *new_parent(const new_tree *tree, const scene_entity *entity) {
    return tree->futures[entity->index].parent;
}

static bool is_moved(const new_tree *tree, const scene_entity *entity) {
    return new_parent(tree, entity) != entity->parent || tree->futures[entity->index].new_ancestors.len;
}

static bool is_renamed(const new_tree *tree, const scene_entity *entity) {
    return !sct_str_eq(tree->futures[entity->index].name, entity->name);
}

static bool is_changed(const new_tree *tree, const scene_entity *entity) {
    return is_moved(tree, entity) || is_renamed(tree, entity);
}

static bool is_edited(const updater *u, const sct_instance *instance) {
    return instance->doc && sct_map_has(&u->changes->entities.by_file, instance->file->path);
}

static sct_str key_in(sct_arena *arena, const sct_instance *instance, sct_str key) {
    return SCT_CONCAT(arena, SCT_BYTES_OF(instance), key);
}

/* The entities of each copy of an edited scene. */
static sct_map index_edited(const updater *u, const sct_expansion *x) {
    sct_map by_key = { .arena = x->arena };
    SCT_EACH (scene_entity *const, entity, x->entities)
        for (const sct_instance *at = (*entity)->instance; at; at = at->outer)
            if (is_edited(u, at))
                sct_map_add(&by_key, key_in(x->arena, at, sct_entity_key(x->arena, *entity, at)),
                            (*entity)->index);
    return by_key;
}

/* The root of an instance has the name and the parent that the outer file gives it. */
static future future_of(updater *u, const sct_expansion *x, const sct_map *edited,
                        const scene_entity *entity) {
    future next = { entity->name, .parent = entity->parent };
    for (const sct_instance *at = entity->instance; at; at = at->outer) {
        if (!is_edited(u, at) || (at->outer && at->root == entity)) continue;
        size_t index = sct_map_get(&u->changes->entities.by_key, sct_entity_key(x->arena, entity, at));
        if (index == SCT_NO_INDEX) continue;
        const sct_entity_change *change = &u->changes->items[index];
        if (sct_str_eq(change->old_name, entity->name)) next.name = change->new_name;
        if (!change->is_moved) continue;
        next.new_ancestors = change->new_ancestors;
        size_t parent = sct_map_get(edited, key_in(x->arena, at, change->parent));
        if (parent == SCT_NO_INDEX && change->parent.len)
            report_entity(u, x, entity, "would vanish, since this file removes its new parent");
        else
            next.parent = parent == SCT_NO_INDEX ? NULL : x->entities.items[parent];
    }
    return next;
}

/* An inherited scene may have added a sibling with the name, which must not be where names are IDs. */
static void find_namesakes(updater *u, const sct_expansion *x, const new_tree *tree) {
    sct_map children = { .arena = x->arena };
    SCT_EACH (scene_entity *const, entity, x->entities) {
        future *own = &tree->futures[(*entity)->index];
        size_t *first = sct_map_at(
            &children, SCT_CONCAT(x->arena, SCT_BYTES_OF(own->parent), own->new_ancestors, own->name));
        if (*first == SCT_NO_INDEX) *first = (*entity)->index;
        const scene_entity *other = x->entities.items[*first];
        if (other == *entity || (!is_changed(tree, other) && !is_changed(tree, *entity))) continue;
        own->has_namesake = tree->futures[other->index].has_namesake = true;
        if (is_changed(tree, other)) other = *entity;
        if (u->names_are_ids && !other->is_inner) report_entity(u, x, other, "has the new name already");
    }
}

/* In a merge, the moves come from another version of the scene, and may not fit this one. */
static const scene_entity *find_cycle(const new_tree *tree, size_t entity_count) {
    SCT_EACH (const scene_entity *const, entity, tree->changed) {
        size_t depth = 0;
        for (const scene_entity *at = is_moved(tree, *entity) ? *entity : NULL; at; at = new_parent(tree, at))
            if (++depth > entity_count) return *entity;
    }
    return NULL;
}

static new_tree new_tree_of(updater *u, const sct_expansion *x) {
    new_tree tree = { x->arena, .futures = SCT_NEW_ARRAY(x->arena, future, x->entities.count) };
    sct_map edited = u->has_moves ? index_edited(u, x) : (sct_map){ 0 };
    SCT_EACH (scene_entity *const, entity, x->entities) {
        tree.futures[(*entity)->index] = future_of(u, x, &edited, *entity);
        if (is_changed(&tree, *entity))
            SCT_PUSH(x->arena, tree.changed, *entity);
        else if (sct_map_has(&u->old_names, (*entity)->name))
            sct_map_add(&u->kept_names, sct_str_copy(u->arena, (*entity)->name), 0);
    }
    const scene_entity *in_cycle = find_cycle(&tree, x->entities.count);
    if (in_cycle) {
        report_entity(u, x, in_cycle, "would be its own ancestor");
        SCT_EACH (const scene_entity *const, entity, tree.changed)
            tree.futures[(*entity)->index].parent = (*entity)->parent;
    }
    if (tree.changed.count) find_namesakes(u, x, &tree);
    return tree;
}

/* NULL is the top of the scene, which everything is within. */
static bool will_be_within(const new_tree *tree, const scene_entity *entity, const scene_entity *top) {
    while (entity && entity != top) entity = new_parent(tree, entity);
    return entity == top;
}

/* Each step has a slash before it. */
static sct_str new_path_between(const new_tree *tree, const scene_entity *from, const scene_entity *to) {
    sct_buf path = { .arena = tree->arena };
    sct_strs steps = { 0 };
    for (; !will_be_within(tree, to, from); from = new_parent(tree, from)) {
        sct_str ancestors = tree->futures[from->index].new_ancestors;
        for (size_t i = 0; i < ancestors.len; i++)
            if (ancestors.ptr[i] == '/') sct_buf_add(&path, SCT_STR("/.."));
        sct_buf_add(&path, SCT_STR("/.."));
    }
    for (; to != from; to = new_parent(tree, to)) {
        const future *next = &tree->futures[to->index];
        SCT_PUSH(tree->arena, steps, SCT_CONCAT(tree->arena, next->new_ancestors, SCT_STR("/"), next->name));
    }
    while (steps.count--) sct_buf_add(&path, steps.items[steps.count]);
    return sct_buf_str(&path);
}

/* One path in one scene */

/* A walk along a path, as far as its entities are known. A stretch of it starts at the path's start, or after
 * a name that is found wherever it is. A stretch that a move has broken is written anew. */
typedef struct walk {
    const new_tree *tree;
    const sct_entity_ref *ref;
    sct_edits edits; /* of the path */
    const scene_entity *at;
    uint32_t offset;
    size_t step;
    const scene_entity *cause; /* the last changed entity that matters to the path */
    const char *why;           /* it would not work, in an engine that allows any name */

    const scene_entity *stretch_from;
    uint32_t stretch_start;
    size_t edits_before;
    bool is_broken;
    sct_str below; /* the path goes on from `at` through these new ancestors */
} walk;

static bool is_partial(const sct_entity_ref *ref, size_t step) {
    return ref->flags & SCT_PATH_PARTIAL &&
           sct_str_end(ref->steps.items[step].name) == sct_str_end(ref->path);
}

static void note_link(walk *w, const scene_entity *child) {
    if (!is_moved(w->tree, child)) return;
    w->is_broken = true;
    w->cause = child;
}

static void end_stretch(walk *w) {
    if (!w->is_broken) return;
    sct_span span = { w->stretch_start, w->offset };
    sct_str path = SCT_CONCAT(w->tree->arena, new_path_between(w->tree, w->stretch_from, w->at), w->below);
    bool goes_on = sct_str_starts(sct_str_from(w->ref->path, span.end), "/");
    if (span.start == 0 && !sct_str_starts(w->ref->path, "/")) {
        span.end += !path.len && goes_on;
        path = path.len || goes_on ? sct_str_from(path, 1) : SCT_STR(".");
    }
    w->edits.count = w->edits_before;
    sct_edit_replace(&w->edits, span, path);
    w->is_broken = false;
}

static void take_name(walk *w, const sct_path_step *step) {
    const future *next = &w->tree->futures[step->entity->index];
    uint32_t start = (uint32_t)(step->name.ptr - w->ref->path.ptr);
    if (step->is_anywhere)
        end_stretch(w);
    else
        note_link(w, step->entity);
    w->at = step->entity;
    w->offset = start + (uint32_t)step->name.len;
    w->step++;
    if (next->has_namesake && !step->is_anywhere)
        w->why = "two siblings on this path would have the same name";
    if (is_renamed(w->tree, w->at)) {
        sct_edit_replace(&w->edits, (sct_span){ start, w->offset }, next->name);
        w->cause = w->at;
        if (sct_str_has(next->name, "/") || !next->name.len)
            w->why = "a name on a path cannot be empty or have a slash";
    }
    if (!step->is_anywhere) return;
    w->stretch_from = w->at;
    w->stretch_start = w->offset;
    w->edits_before = w->edits.count;
}

/* step: ['/'] ('.' | '..' | [sign] name). Returns false where the known entities end. */
static bool take_step(walk *w) {
    const sct_entity_ref *ref = w->ref;
    sct_str rest = sct_str_from(ref->path, w->offset);
    while (sct_str_starts(rest, "/")) rest = sct_str_from(rest, 1);
    const sct_path_step *step = w->step < ref->steps.count ? &ref->steps.items[w->step] : NULL;
    if (step && step->name.ptr <= rest.ptr + 1) {
        bool is_known = step->entity && !is_partial(ref, w->step);
        if (is_known) take_name(w, step);
        return is_known;
    }
    bool climbs = sct_str_starts(rest, "..");
    if (!w->at || !sct_str_starts(rest, ".") || (climbs && !w->at->parent)) return false;
    if (climbs) note_link(w, w->at);
    if (climbs) w->at = w->at->parent;
    w->offset = (uint32_t)(rest.ptr - ref->path.ptr) + 1 + climbs;
    return true;
}

static walk walk_path(const new_tree *tree, const sct_entity_ref *ref) {
    walk w = { tree, ref, { .arena = tree->arena }, .at = ref->start, .stretch_from = ref->start };
    while (take_step(&w)) continue;
    if (ref->child && ref->child == ref->target) return w; /* its own name, which holds under any parent */
    if (ref->child && is_moved(tree, ref->child)) {
        note_link(&w, ref->child);
        w.at = new_parent(tree, ref->child);
        w.below = tree->futures[ref->child->index].new_ancestors;
    }
    end_stretch(&w);
    return w;
}

/* The changed entity that a name which a script completes may mean, or NULL. */
static const scene_entity *computed_target(const walk *w) {
    const sct_entity_ref *ref = w->ref;
    bool has_start = ref->steps.count && is_partial(ref, ref->steps.count - 1);
    sct_str start = has_start ? ref->steps.items[ref->steps.count - 1].name : SCT_STR("");
    SCT_EACH (const scene_entity *const, entity, w->tree->changed)
        if (has_start ? sct_str_shared_start(start, (*entity)->name) == start.len
                      : w->offset && (*entity)->parent == w->at && is_moved(w->tree, *entity))
            return *entity;
    return NULL;
}

/* The moved entity that a loose path would climb from, if it started at its holder; or NULL. */
static const scene_entity *moved_start(const walk *w) {
    const sct_entity_ref *ref = w->ref;
    sct_str rest = ref->path;
    for (const scene_entity *at = ref->holder; at && sct_str_is(sct_str_cut(&rest, '/'), "..");
         at = at->parent)
        if (is_moved(w->tree, at)) return at;
    return NULL;
}

static const char *why_stuck(const updater *u, const walk *w) {
    const sct_entity_ref *ref = w->ref;
    const scene_entity *computed = ref->flags & SCT_PATH_PARTIAL ? computed_target(w) : NULL;
    if (computed)
        return sct_why(u->arena, "a name is computed from %.*s here, and may be %.*s", SCT_FMT(ref->path),
                       SCT_FMT(computed->name));
    const scene_entity *start = ref->flags & SCT_PATH_LOOSE && !ref->start ? moved_start(w) : NULL;
    if (start)
        return sct_why(u->arena, "this path may lead through the parent of %.*s, which changes",
                       SCT_FMT(start->name));
    SCT_EACH (scene_entity *const, entity, ref->climbed)
        if (is_moved(w->tree, *entity))
            return sct_why(u->arena, "this path starts at the parent of %.*s, which changes",
                           SCT_FMT((*entity)->name));
    if (ref->flags & SCT_PATH_SEARCH && ref->target && !will_be_within(w->tree, ref->target, ref->start))
        return sct_why(u->arena, "this searches for %.*s where it will no longer be", SCT_FMT(ref->path));
    return u->names_are_ids ? NULL : w->why;
}

/* The old name that a step may mean, or a NULL ptr. A computed name from a known start is for `why_stuck`. */
static sct_str old_name_at(const updater *u, const sct_entity_ref *ref, size_t step) {
    sct_str name = ref->steps.items[step].name;
    if (!is_partial(ref, step)) return sct_map_has(&u->old_names, name) ? name : (sct_str){ 0 };
    SCT_EACH (const sct_entity_change, change, *u->changes)
        if (ref->flags & SCT_PATH_LOOSE && name.len &&
            sct_str_shared_start(name, change->old_name) == name.len)
            return change->old_name;
    return (sct_str){ 0 };
}

static bool has_old_name(const updater *u, const sct_entity_ref *ref, size_t first) {
    for (size_t i = first; i < ref->steps.count; i++)
        if (old_name_at(u, ref, i).ptr) return true;
    return false;
}

static place *place_of(updater *u, sct_arena *scratch, const sct_entity_ref *ref) {
    size_t index = sct_map_get(&u->by_place, sct_entity_ref_key(scratch, ref));
    if (index < u->places.count) return &u->places.items[index];
    place added = { { ref->kind, ref->flags, ref->file, ref->text, ref->span, .path = ref->path },
                    .is_known = SCT_NEW_ARRAY(u->arena, bool, ref->steps.count) };
    SCT_EACH (const sct_path_step, step, ref->steps)
        SCT_PUSH(u->arena, added.ref.steps, (sct_path_step){ .name = step->name });
    sct_map_add(&u->by_place, sct_entity_ref_key(u->arena, ref), u->places.count);
    SCT_PUSH(u->arena, u->places, added);
    return &u->places.items[u->places.count - 1];
}

/* After a move, any path may need changing for one holder and not for another. A holder has no say if the
 * path leads nowhere for it, or ends before the name that changes. */
static void note_path(updater *u, const new_tree *tree, const sct_entity_ref *ref) {
    if (ref->path.len == 0) return;
    walk w = walk_path(tree, ref);
    const char *why = why_stuck(u, &w);
    sct_str path = sct_splice(tree->arena, ref->path, &w.edits);
    bool changes = !sct_str_eq(path, ref->path);
    if (!changes && !why && !has_old_name(u, ref, 0) &&
        !(u->has_moves && w.offset && ref->kind != SCT_IN_HEADER))
        return;
    place *p = place_of(u, tree->arena, ref);
    for (size_t i = 0; i < ref->steps.count && i < p->ref.steps.count; i++)
        p->is_known[i] |= ref->steps.items[i].entity || ref->steps.items[i].is_foreign;
    if (why) p->why = why;
    if (changes && !p->new_path.ptr) {
        p->new_path = sct_str_copy(u->arena, path);
        p->cause = sct_why(u->arena, "%.*s that is not %s", SCT_FMT(w.cause->name),
                           is_moved(tree, w.cause) ? "moved" : "renamed");
    }
    p->is_disputed |= changes ? !sct_str_eq(path, p->new_path) : w.offset && !has_old_name(u, ref, w.step);
}

/* The whole project */

static void note_unread(updater *u, sct_file *file) {
    sct_entity_ref ref = { .file = file, .text = sct_workspace_doc(u->project->workspace, file, NULL)->text };
    SCT_EACH (const sct_entity_change, change, *u->changes) {
        size_t at = change->old_name.len ? sct_str_find(ref.text, change->old_name) : SCT_NO_INDEX;
        if (at == SCT_NO_INDEX || sct_is_binary(ref.text)) continue;
        ref.span.start = (uint32_t)at;
        report(
            u, &ref, false,
            sct_why(u->arena, "this file cannot be read, and may refer to %.*s", SCT_FMT(change->old_name)));
        return;
    }
}

static void note_scene(updater *u, sct_file *file) {
    sct_arena *scratch = sct_arena_child(u->arena);
    sct_expansion *x;
    if (sct_expand(&x, scratch, u->project, file, NULL) == SCT_OK) {
        new_tree tree = new_tree_of(u, x);
        sct_entity_refs refs = sct_expansion_entity_refs(x);
        SCT_EACH (const sct_entity_ref, ref, refs) note_path(u, &tree, ref);
    } else {
        note_unread(u, file);
    }
    sct_arena_free(scratch);
}

/* A name that led to no known entity may still mean the changed one once the game runs, and surely does if no
 * other has that name. The first name of a plain path can only be that of a child, so it is simply dead. A
 * search, or a string that is only a name, is not broken by a move. */
static void report_unknown(updater *u, const sct_entity_ref *ref, size_t step) {
    sct_str name = old_name_at(u, ref, step);
    if (!name.ptr) return;
    bool is_last = !sct_map_has(&u->kept_names, name), is_guess = ref->flags & SCT_PATH_GUESS,
         is_rename = sct_map_has(&u->renamed_names, name);
    bool is_dead =
        ref->kind == SCT_IN_HEADER || (!(ref->flags & (SCT_PATH_LOOSE | SCT_PATH_SEARCH)) &&
                                       (!u->names_are_ids || (!step && !sct_str_has(ref->path, ".."))));
    bool is_only_name = ref->steps.count == 1 && (is_guess || ref->flags & SCT_PATH_SEARCH);
    if (is_dead || (is_guess && !is_last) || (!is_rename && is_only_name)) return;
    report(u, ref, !is_last || is_guess,
           sct_why(u->arena, "only the running game knows whether this %.*s is the one that is %s",
                   SCT_FMT(name), is_rename ? "renamed" : "moved"));
}

static void update_place(updater *u, const place *p) {
    const sct_entity_ref *ref = &p->ref;
    sct_edits edits = { .arena = u->arena };
    const char *why = p->why;
    for (size_t i = 0; i < ref->steps.count && !why; i++)
        if (!p->is_known[i]) report_unknown(u, ref, i);
    bool may_find_another =
        ref->flags & SCT_PATH_LOOSE && ref->flags & SCT_PATH_SEARCH && sct_map_has(&u->kept_names, ref->path);
    if (!why && p->new_path.ptr)
        why = p->is_disputed || may_find_another
                  ? sct_why(u->arena, "this path also serves a %s", p->cause)
                  : u->project->engine->edit->write_path(&edits, ref, p->new_path);
    if (why) report(u, ref, false, why);
    SCT_EACH (const sct_edit, edit, edits)
        SCT_PUSH(u->arena, u->result.edits, (sct_path_edit){ ref->file, edit->span, edit->text });
}

static sct_entity_refs script_paths(const updater *u, sct_files files) {
    const sct_entity_rules *rules = sct_entity_rules_of(u->project->engine);
    sct_entity_refs refs = { 0 };
    SCT_EACH (sct_file *const, file, files)
        if (rules->add_script_paths) rules->add_script_paths(&refs, u->project, *file);
    return refs;
}

/* Any scene may hold a path that is to change. Where names are not IDs, most changes touch no path at all. */
static void note_project(updater *u) {
    sct_project *project = u->project;
    sct_files users = sct_entity_set_scenes(&u->changes->entities, project, true),
              all = project->root_kind == SCT_ROOT_LONE ? (sct_files){ 0 } : sct_project_files(project);
    sct_entity_refs in_scripts = script_paths(u, all);
    sct_map is_noted = { .arena = u->arena };
    SCT_EACH (sct_file *const, file, users)
        if (sct_map_add(&is_noted, (*file)->path, 0)) note_scene(u, *file);
    bool reads_all = u->names_are_ids;
    SCT_EACH (const place, p, u->places) reads_all |= p->new_path.ptr != NULL;
    SCT_EACH (const sct_entity_ref, ref, in_scripts) reads_all |= has_old_name(u, ref, 0);
    SCT_EACH (sct_file *const, file, all)
        if (reads_all && !(*file)->is_folder && !sct_map_has(&is_noted, (*file)->path) &&
            sct_engine_has_type(project->engine, (*file)->name, SCT_FILE_SCENE | SCT_FILE_PREFAB))
            note_scene(u, *file);
    SCT_EACH (const sct_entity_ref, ref, in_scripts) note_path(u, &(new_tree){ .arena = u->arena }, ref);
}

sct_path_updates sct_update_paths(sct_project *project, const sct_entity_changes *changes) {
    sct_arena *arena = project->workspace->arena;
    updater u = { arena, project, changes,
                  .names_are_ids = sct_entity_rules_of(project->engine)->names_are_ids };
    if (!project->engine->edit || !project->engine->edit->write_path) return u.result;
    u.old_names.arena = u.renamed_names.arena = u.kept_names.arena = u.by_place.arena = arena;
    SCT_EACH (const sct_entity_change, change, *changes) {
        sct_map_add(&u.old_names, change->old_name, 0);
        if (!sct_str_eq(change->old_name, change->new_name))
            sct_map_add(&u.renamed_names, change->old_name, 0);
        u.has_moves |= change->is_moved;
    }
    note_project(&u);
    SCT_EACH (const place, p, u.places) update_place(&u, p);
    return u.result;
}
