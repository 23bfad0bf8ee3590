/* Which files of the three trees are one asset. An ID decides; then the path; and only then git's guess at a
 * rename, which goes by content alone. */
#include "resolve/resolve.h"

#include "base/path.h"
#include "engine/assets.h"
#include "engine/project.h"
#include "project/referrers.h"
#include "project/selection.h"
#include "scene/expansion.h"

/* An asset's files at one path, in each tree. */
typedef struct place {
    sct_str path;
    sct_changed_asset at_path;
    sct_changed_asset *of_base; /* the asset that the base has here, or NULL */
    bool is_matched[SCT_SIDES];
} place;

typedef struct finder {
    sct_operation *op;
    SCT_VEC(place *) places;
    sct_map by_path;
    sct_changed_assets assets;
} finder;

bool sct_asset_file_is_text(const sct_changed_asset *asset, sct_str path) {
    const sct_asset_rules *rules = sct_asset_rules_of(asset->engine);
    sct_file file = { .name = sct_path_name(path) };
    return !sct_is_never_document(path) || sct_engine_has_type(asset->engine, path, SCT_FILE_SCRIPT) ||
           (rules->scans && rules->scans(&(sct_asset_node){ .file = &file, .path = file.name }, SCT_STR("")));
}

sct_str sct_asset_read_id(sct_arena *arena, const sct_changed_asset *asset, size_t file, sct_str text) {
    const sct_project_rules *rules = sct_project_rules_of(asset->engine);
    bool holds_id = rules->read_id && (file || rules->has_ids_in_documents);
    return holds_id ? rules->read_id(arena, text).id : SCT_STR("");
}

size_t sct_first_file(const sct_asset_version versions[SCT_SIDES]) {
    size_t file = 0;
    while (file + 1 < SCT_MAX_ASSET_FILES && !versions[SCT_BASE].files[file].object.len &&
           !versions[SCT_OURS].files[file].object.len && !versions[SCT_THEIRS].files[file].object.len)
        file++;
    return file;
}

sct_side sct_asset_deleter(const sct_asset_version versions[SCT_SIDES]) {
    size_t file = sct_first_file(versions);
    bool in_ours = versions[SCT_OURS].files[file].object.len,
         in_theirs = versions[SCT_THEIRS].files[file].object.len;
    if (!versions[SCT_BASE].files[file].object.len || in_ours == in_theirs) return SCT_BASE;
    return in_ours ? SCT_THEIRS : SCT_OURS;
}

sct_str sct_asset_first_path(const sct_changed_asset *asset) {
    const sct_asset_version *version = asset->versions;
    while (!version->path.len) version++;
    return version->path;
}

sct_file *sct_asset_own_file(sct_operation *op, const sct_changed_asset *asset, sct_side side) {
    if (!sct_asset_own_object(asset, side).len) return NULL;
    return sct_workspace_at(op->trees[side], sct_operation_absolute(op, asset->versions[side].path));
}

sct_project *sct_asset_own_project(sct_operation *op, const sct_changed_asset *asset, sct_side side) {
    sct_file *file = sct_asset_own_file(op, asset, side);
    return file ? sct_project_around(op->trees[side], file, asset->engine) : NULL;
}

sct_expansion *sct_asset_expand(sct_arena *arena, sct_operation *op, const sct_changed_asset *asset,
                                sct_side side) {
    sct_project *project = sct_asset_own_project(op, asset, side);
    sct_expansion *x;
    return project && sct_expand(&x, arena, project, sct_asset_own_file(op, asset, side), NULL) == SCT_OK
               ? x
               : NULL;
}

/* A path to an entity may end in a field, and both may be renamed. So a span covers only what changes. */
void sct_asset_add_renamed(sct_operation *op, sct_changed_asset *asset, sct_side side, sct_span span,
                           sct_str text) {
    sct_str old = sct_asset_own_text(op, asset, side);
    while (span.end > span.start && text.len && old.ptr[span.end - 1] == text.ptr[text.len - 1])
        span.end--, text.len--;
    SCT_PUSH(op->arena, asset->renamed[side],
             (sct_mention){ NULL, span, .text = sct_str_copy(op->arena, text) });
}

bool sct_asset_is_unmerged(const sct_operation *op, const sct_changed_asset *asset) {
    for (const sct_asset_version *version = asset->versions; version < asset->versions + SCT_SIDES; version++)
        for (size_t i = 0; i < asset->suffixes.count && version->path.len; i++)
            if (sct_operation_index(op, sct_asset_file_path(op->arena, asset, version->path, i)).is_unmerged)
                return true;
    return false;
}

/* Outside a project, only a file's own text shows its engine. */
static const sct_engine *find_engine(sct_operation *op, sct_str path) {
    const sct_engine *engine = NULL;
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++) {
        sct_file *file = sct_workspace_at(op->trees[side], sct_operation_absolute(op, path));
        const sct_project *project = file ? sct_project_around(op->trees[side], file, NULL) : NULL;
        if (project) return project->engine;
    }
    for (sct_side side = SCT_BASE; side < SCT_SIDES && !engine && !sct_is_never_document(path); side++)
        engine =
            sct_engine_recognise(sct_operation_text(op, sct_operation_file(op, side, path).object), path);
    return engine || !sct_operation_index(op, path).is_unmerged ? engine : sct_engine_expected(path);
}

/* The ID that a tree's registry gives a file, or nothing. */
static sct_str find_handle(sct_operation *op, const sct_engine *engine, sct_side side, sct_str path) {
    sct_file *file = sct_workspace_at(op->trees[side], sct_operation_absolute(op, path));
    sct_project *project = file ? sct_project_around(op->trees[side], file, engine) : NULL;
    const sct_asset *entry = project ? sct_project_asset_of(project, file) : NULL;
    return entry ? engine->ids->handles->read(op->arena, entry->id) : SCT_STR("");
}

static sct_asset_version read_version(sct_operation *op, const sct_changed_asset *asset, sct_side side,
                                      sct_str path) {
    sct_asset_version version = { 0 };
    for (size_t i = asset->suffixes.count; i-- > 0;) {
        sct_str file = sct_asset_file_path(op->arena, asset, path, i);
        version.files[i] = sct_operation_file(op, side, file);
        if (!version.files[i].object.len) continue;
        version.path = path;
        bool may_hold_id = i || (sct_project_rules_of(asset->engine)->has_ids_in_documents &&
                                 sct_engine_has_type(asset->engine, path, SCT_FILE_OWN));
        if (!version.id.len && may_hold_id)
            version.id =
                sct_asset_read_id(op->arena, asset, i, sct_operation_text(op, version.files[i].object));
    }
    if (asset->engine->ids && asset->engine->ids->handles)
        version.id = find_handle(op, asset->engine, side, path);
    return version;
}

/* A link, a submodule, or a path that is a file in one tree and a folder in another is left to git. */
static bool has_only_files(sct_operation *op, const place *p) {
    bool is_file = false, is_folder = false;
    for (size_t i = 0; i < p->at_path.suffixes.count; i++)
        if (sct_map_has(&op->not_files, sct_asset_file_path(op->arena, &p->at_path, p->path, i)))
            return false;
    for (sct_str folder = sct_path_folder(p->path); folder.len; folder = sct_path_folder(folder))
        if (sct_map_has(&op->is_changed, folder)) return false;
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        const sct_file *file = sct_workspace_at(op->trees[side], sct_operation_absolute(op, p->path));
        is_folder |= file && file->is_folder;
        is_file |= file && !file->is_folder;
    }
    return !is_file || !is_folder;
}

/* NULL if the path is no engine's, or has its place already. */
static place *add_place(finder *f, sct_str path) {
    sct_operation *op = f->op;
    if (sct_map_has(&f->by_path, path)) return NULL;
    const sct_engine *engine = find_engine(op, path);
    if (!engine) return NULL;
    place *p = SCT_NEW(op->arena, place);
    *p = (place){ path, .at_path.engine = engine };
    SCT_PUSH(op->arena, p->at_path.suffixes, SCT_STR(""));
    SCT_EACH_FILE_TYPE (type, engine, SCT_FILE_SIDECAR) {
        sct_str suffix = sct_str_format(op->arena, ".%s", type->extension);
        if (p->at_path.suffixes.count < SCT_MAX_ASSET_FILES) SCT_PUSH(op->arena, p->at_path.suffixes, suffix);
        if (sct_str_ends(path, suffix.ptr) && sct_path_name(path).len > suffix.len)
            p->path = sct_str_head(path, path.len - suffix.len);
    }
    if (sct_map_has(&f->by_path, p->path) || !has_only_files(op, p)) return NULL;
    sct_map_add(&f->by_path, p->path, f->places.count);
    SCT_PUSH(op->arena, f->places, p);
    for (sct_side side = SCT_BASE; side < SCT_SIDES; side++)
        p->at_path.versions[side] = read_version(op, &p->at_path, side, p->path);
    return p;
}

/* A registry can give an ID to a file that neither side changed. */
static void add_registered(finder *f, const place *p) {
    sct_operation *op = f->op;
    const sct_engine *engine = p->at_path.engine;
    sct_file *file = engine->ids && engine->ids->handles
                         ? sct_workspace_at(op->trees[SCT_THEIRS], sct_operation_absolute(op, p->path))
                         : NULL;
    sct_project *project = file ? sct_project_around(op->trees[SCT_THEIRS], file, engine) : NULL;
    if (project) sct_project_index(project);
    if (!project || project->registry != file) return;
    SCT_EACH (const sct_asset, entry, project->assets) {
        if (!entry->file || !sct_path_within(entry->file->path, op->git->top)) continue;
        sct_str path = sct_git_path(op->git, entry->file->path),
                ours = find_handle(op, engine, SCT_OURS, path);
        if (ours.len && !sct_str_eq(ours, entry->id)) (void)add_place(f, path);
    }
}

static sct_changed_asset *add_asset(finder *f, const place *p) {
    sct_changed_asset *asset = SCT_NEW(f->op->arena, sct_changed_asset);
    *asset = (sct_changed_asset){ p->at_path.engine, .suffixes = p->at_path.suffixes };
    asset->versions[SCT_BASE] = p->at_path.versions[SCT_BASE];
    SCT_PUSH(f->op->arena, f->assets, asset);
    return asset;
}

static bool is_free(const place *p, sct_side side) {
    return p->at_path.versions[side].path.len && !p->is_matched[side];
}

static bool lacks(const place *p, sct_side side) {
    return p->of_base && !p->of_base->versions[side].path.len;
}

/* A sidecar that was left behind does not stand for its asset. */
static bool is_whole(const place *old, const place *new, sct_side side) {
    return !old->at_path.versions[SCT_BASE].files[0].object.len ==
           !new->at_path.versions[side].files[0].object.len;
}

static void match(place *old, place *new, sct_side side) {
    if (!lacks(old, side) || !is_free(new, side) || old->at_path.engine != new->at_path.engine) return;
    old->of_base->versions[side] = new->at_path.versions[side];
    new->is_matched[side] = true;
}

static void match_by_id(finder *f, sct_side side) {
    sct_map by_id = { .arena = f->op->arena };
    SCT_EACH (place *const, entry, f->places) {
        place *p = *entry;
        const sct_asset_version *versions = p->at_path.versions;
        if (versions[SCT_BASE].id.len && sct_str_eq(versions[SCT_BASE].id, versions[side].id) &&
            is_whole(p, p, side))
            match(p, p, side);
        if (lacks(p, side) && versions[SCT_BASE].id.len)
            sct_map_add(&by_id, versions[SCT_BASE].id, (size_t)(entry - f->places.items));
    }
    /* Of several copies, the original is the one that has kept its content or its name. */
    for (int pass = 0; pass < 3; pass++) {
        SCT_EACH (place *const, new, f->places) {
            const sct_asset_version *version = &(*new)->at_path.versions[side];
            size_t index = sct_map_get(&by_id, version->id);
            place *old = index == SCT_NO_INDEX ? NULL : f->places.items[index];
            if (!old || !is_whole(old, *new, side)) continue;
            bool has_content =
                sct_str_eq(old->at_path.versions[SCT_BASE].files[0].object, version->files[0].object);
            if (pass == 2 ||
                (pass ? has_content : sct_str_eq(sct_path_name(old->path), sct_path_name((*new)->path))))
                match(old, *new, side);
        }
    }
}

/* Two files with IDs of their own may look alike and be unrelated, as new scripts do. So one must lack an ID,
 * or both must have one name, as after a move that left the sidecar behind. */
static void match_by_rename(finder *f, sct_side side) {
    bool has_lost = false;
    SCT_EACH (place *const, p, f->places)
        has_lost |= lacks(*p, side) && (*p)->at_path.versions[SCT_BASE].files[0].object.len;
    SCT_EACH (place *const, new, f->places) {
        const sct_asset_version *version = &(*new)->at_path.versions[side];
        if (!has_lost || !is_free(*new, side) || !version->files[0].object.len) continue;
        size_t index = sct_map_get(&f->by_path, sct_operation_renamed_from(f->op, side, (*new)->path));
        place *old = index == SCT_NO_INDEX ? NULL : f->places.items[index];
        if (old && (!version->id.len || !old->at_path.versions[SCT_BASE].id.len ||
                    sct_str_eq(sct_path_name(old->path), sct_path_name((*new)->path))))
            match(old, *new, side);
    }
}

static void match_side(finder *f, sct_side side) {
    match_by_id(f, side);
    SCT_EACH (place *const, p, f->places)
        if (is_whole(*p, *p, side)) match(*p, *p, side);
    match_by_rename(f, side);
    SCT_EACH (place *const, p, f->places) match(*p, *p, side);
}

/* Two copies of a script would declare one class twice. */
static bool is_same_script(const sct_changed_asset *asset, const sct_asset_version *theirs) {
    return sct_str_eq(sct_path_name(asset->versions[SCT_OURS].path), sct_path_name(theirs->path)) &&
           sct_engine_has_type(asset->engine, theirs->path, SCT_FILE_SCRIPT);
}

static void add_new_assets(finder *f) {
    sct_map only_ours = { .arena = f->op->arena };
    for (sct_side side = SCT_OURS; side < SCT_SIDES; side++) {
        SCT_EACH (place *const, entry, f->places) {
            place *p = *entry;
            if (!is_free(p, side)) continue;
            const sct_asset_version *version = &p->at_path.versions[side];
            size_t twin = side == SCT_THEIRS ? sct_map_get(&only_ours, version->id) : SCT_NO_INDEX;
            sct_changed_asset *asset = twin == SCT_NO_INDEX ? NULL : f->assets.items[twin];
            if (!asset || asset->versions[side].path.len || !is_same_script(asset, version))
                asset = add_asset(f, p);
            asset->versions[SCT_BASE] = (sct_asset_version){ 0 };
            asset->versions[side] = *version;
            if (side == SCT_THEIRS) continue;
            if (is_free(p, SCT_THEIRS))
                asset->versions[SCT_THEIRS] = p->at_path.versions[SCT_THEIRS];
            else if (version->id.len)
                sct_map_add(&only_ours, version->id, f->assets.count - 1);
            p->is_matched[SCT_THEIRS] = true;
        }
    }
}

static bool is_deleted_and_changed(const sct_asset_version versions[SCT_SIDES]) {
    sct_side deleter = sct_asset_deleter(versions);
    bool differs = false;
    for (size_t i = 0; i < SCT_MAX_ASSET_FILES && deleter != SCT_BASE; i++)
        differs |= versions[SCT_BASE].files[i].object.len &&
                   !sct_str_eq(versions[SCT_BASE].files[i].object,
                               versions[sct_other_side(deleter)].files[i].object);
    return differs;
}

static bool changes_id(const sct_asset_version versions[SCT_SIDES]) {
    sct_str ours = versions[SCT_OURS].id, theirs = versions[SCT_THEIRS].id;
    return ours.len && theirs.len && !sct_str_eq(ours, theirs);
}

static void add_unchanged(finder *f, const sct_file *file) {
    place *p = add_place(f, sct_git_path(f->op->git, file->path));
    if (p) memcpy(add_asset(f, p)->versions, p->at_path.versions, sizeof p->at_path.versions);
}

sct_project *sct_asset_project(sct_operation *op, const sct_changed_asset *asset) {
    return sct_project_above(op->trees[SCT_OURS], sct_operation_absolute(op, sct_asset_first_path(asset)),
                             asset->engine);
}

/* An asset is often committed without its sidecar, or copied with it, so files that neither side changed may
 * name or have one of its IDs. And whoever is asked about a deletion must know of all users. Our tree has all
 * those files, and the hook's cache knows what each one mentions. */
static void add_unchanged_users(finder *f, const sct_changed_asset *asset) {
    bool is_deleted = is_deleted_and_changed(asset->versions);
    sct_project *project = is_deleted || changes_id(asset->versions) ? sct_asset_project(f->op, asset) : NULL;
    if (!project) return;
    sct_strs names = { 0 };
    for (const sct_asset_version *version = asset->versions; version < asset->versions + SCT_SIDES;
         version++) {
        if (!version->id.len) continue;
        SCT_PUSH(f->op->arena, names, version->id);
        for (const sct_asset *owner = sct_project_asset(project, version->id); owner;
             owner = owner->next_duplicate == SCT_NONE ? NULL : &project->assets.items[owner->next_duplicate])
            add_unchanged(f, owner->file ? owner->file : owner->id_file);
    }
    if (is_deleted) SCT_PUSH(f->op->arena, names, sct_path_name(asset->versions[SCT_BASE].path));
    if (!is_deleted && !sct_asset_has_two_ids(asset->versions)) return;
    const sct_files users[] = { sct_project_referrers(project, names),
                                sct_project_other_referrers(project, names) };
    for (size_t i = 0; i < SCT_COUNT(users); i++)
        SCT_EACH (sct_file *const, user, users[i]) add_unchanged(f, *user);
}

static int compare_assets(const void *left, const void *right) {
    const sct_changed_asset *a = *(sct_changed_asset *const *)left, *b = *(sct_changed_asset *const *)right;
    int order = sct_str_compare(sct_asset_first_path(a), sct_asset_first_path(b));
    return order ? order : SCT_ORDER(b->versions[SCT_BASE].path.len, a->versions[SCT_BASE].path.len);
}

sct_changed_assets sct_find_changed_assets(sct_operation *op) {
    finder f = { op, .by_path.arena = op->arena };
    SCT_EACH (const sct_str, path, op->changed) (void)add_place(&f, *path);
    for (size_t i = 0, count = f.places.count; i < count; i++) add_registered(&f, f.places.items[i]);
    SCT_EACH (place *const, p, f.places)
        if ((*p)->at_path.versions[SCT_BASE].path.len) (*p)->of_base = add_asset(&f, *p);
    match_side(&f, SCT_OURS);
    match_side(&f, SCT_THEIRS);
    add_new_assets(&f);
    for (size_t i = 0, count = f.assets.count; i < count; i++) add_unchanged_users(&f, f.assets.items[i]);
    SCT_SORT(f.assets, compare_assets);
    return f.assets;
}
