/* Finding what files use. They are read on all cores, each in an arena that is then freed, so that memory
 * holds only the uses. What those lead to is worked out afterwards, on the workspace's own thread. */
#include "base/binary_io.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "document/problems.h"
#include "engine/assets.h"
#include "engine/project.h"
#include "packread/layout.h"
#include "project/reach.h"
#include "project/selection.h"

/* Enough to tell a file's kind from. */
enum { HEAD_BYTES = 16 << 10 };

typedef struct wave {
    const sct_graph *graph;
    sct_asset_nodes nodes;
} wave;

static const struct {
    sct_asset_type type;
    const char *extensions;
} types[] = {
    { SCT_ASSET_TEXTURE, "png jpg jpeg gif bmp tga psd tif tiff exr hdr webp svg ico dds ktx ktx2" },
    { SCT_ASSET_MODEL, "fbx obj mtl glb gltf blend dae 3ds mesh" },
    { SCT_ASSET_AUDIO, "wav ogg mp3 flac aif aiff opus" },
    { SCT_ASSET_FONT, "ttf otf woff woff2 fnt" },
    { SCT_ASSET_SCRIPT, "cs gd lua js py dll asmdef asmref" },
    { SCT_ASSET_SHADER, "shader gdshader gdshaderinc glsl hlsl cginc compute shadergraph vert frag" },
};

static sct_asset_type type_of(const sct_scan *scan) {
    static const sct_asset_type of_kind[] = {
        [SCT_DOC_SCENE] = SCT_ASSET_SCENE,       [SCT_DOC_PREFAB] = SCT_ASSET_PREFAB,
        [SCT_DOC_ASSET] = SCT_ASSET_RESOURCE,    [SCT_DOC_PROJECT] = SCT_ASSET_SETTINGS,
        [SCT_DOC_REGISTRY] = SCT_ASSET_SETTINGS, [SCT_DOC_SIDECAR] = SCT_ASSET_SIDECAR
    };
    if (scan->node->owner) return SCT_ASSET_SIDECAR;
    if (scan->node->file == scan->graph->project->project_file) return SCT_ASSET_SETTINGS;
    if (scan->doc) return of_kind[scan->doc->kind];
    return sct_asset_type_by_name(scan->graph->project->engine, scan->node->path);
}

sct_asset_type sct_asset_type_by_name(const sct_engine *engine, sct_str path) {
    if (sct_engine_has_type(engine, path, SCT_FILE_SCENE)) return SCT_ASSET_SCENE;
    if (sct_engine_has_type(engine, path, SCT_FILE_PREFAB)) return SCT_ASSET_PREFAB;
    for (size_t i = 0; i < SCT_COUNT(types); i++)
        if (sct_path_has_extension(path, types[i].extensions)) return types[i].type;
    return SCT_ASSET_OTHER;
}

void sct_scan_add(sct_scan *scan, sct_use use) {
    if (use.path_span.end) use.offset = use.path_span.start;
    SCT_PUSH(scan->arena, scan->uses, use);
}

static void add_indexed(sct_scan *scan) {
    SCT_EACH (const sct_ref, ref, scan->doc->refs) {
        bool is_number = ref->kind == SCT_REF_NUMBER && ref->object == SCT_NONE;
        if (ref->flags & SCT_REF_REDUNDANT || (ref->kind != SCT_REF_ASSET && !is_number)) continue;
        sct_scan_add(scan, (sct_use){ .asset = is_number ? ref->target : ref->asset,
                                      .path = ref->path,
                                      .field = ref->field,
                                      .path_span = ref->path_span,
                                      .offset = sct_ref_offset(ref),
                                      .flags = is_number                     ? SCT_USE_GUESS
                                               : ref->flags & SCT_REF_NEEDED ? SCT_USE_NEEDED
                                                                             : 0 });
    }
}

static void set_error(sct_asset_node *node, sct_arena *arena, sct_finding error) {
    node->error = (sct_finding){ error.severity,
                                 error.line,
                                 error.column,
                                 error.rule,
                                 .message = sct_str_copy(arena, sct_str_of(error.message)).ptr,
                                 .hint = sct_str_copy(arena, sct_str_of(error.hint)).ptr };
}

static void scan_doc(sct_scan *scan, sct_asset_node *node, sct_arena *keep) {
    sct_doc *doc = sct_doc_open(scan->arena, node->file->path.ptr, scan->text, NULL);
    if (sct_doc_index(doc)) {
        scan->doc = doc;
        add_indexed(scan);
        scan->graph->rules->scan(scan);
    } else if (doc->error.rule != SCT_RULE_UNREADABLE) {
        set_error(node, keep,
                  sct_finding_make(scan->arena, doc, &doc->error, &(sct_locator){ .text = doc->text }));
    }
}

/* The hashes of a file that was read to its end spare a build from opening it once more. */
static sct_status read_start(sct_scan *scan, sct_asset_node *node, size_t most, sct_error *err) {
    SCT_TRY(
        sct_workspace_read(&scan->text, scan->arena, scan->graph->project->workspace, node->file, most, err));
    node->read_whole = scan->text.len < most;
    if (!node->read_whole) return SCT_OK;
    node->text_digest = sct_digest_of(scan->text.ptr, scan->text.len);
    node->text_hash = sct_hash(scan->text, 0);
    node->text_size = scan->text.len;
    return SCT_OK;
}

static sct_status scan_file(bool *recalled, sct_scan *scan, sct_asset_node *node, sct_arena *keep,
                            sct_error *err) {
    const sct_engine *engine = scan->graph->project->engine;
    bool plain = sct_is_never_document(node->path) || !sct_project_loads(scan->graph->project, node->file);
    SCT_TRY(read_start(scan, node, HEAD_BYTES, err));
    node->is_pack = sct_str_starts(scan->text, SCT_PACK_MAGIC) || sct_str_starts(scan->text, SCT_BLOB_MAGIC);
    if (sct_is_lfs_pointer(scan->text)) {
        set_error(node, keep,
                  (sct_finding){ SCT_ERROR, .rule = sct_rule_id(SCT_RULE_LFS_POINTER),
                                 .message = "LFS content not fetched: this is only its pointer",
                                 .hint = "run `git lfs pull`" });
        return SCT_OK;
    }
    bool is_doc =
        !plain && scan->text.len && !sct_is_binary(scan->text) &&
        (sct_engine_recognise(scan->text, node->path) == engine || sct_engine_expected(node->path) == engine);
    bool is_interchange = sct_is_model_or_shader(node->path);
    if (!is_doc && !is_interchange &&
        !(sct_asset_rules_of(engine)->scans && sct_asset_rules_of(engine)->scans(node, scan->text)))
        return SCT_OK;
    if (!node->read_whole) SCT_TRY(read_start(scan, node, SIZE_MAX, err));
    *recalled = is_doc && sct_scan_cache_get(node, keep, scan);
    if (*recalled) return SCT_OK;
    if (is_doc)
        scan_doc(scan, node, keep);
    else if (is_interchange)
        sct_scan_model_or_shader(scan);
    else
        sct_asset_rules_of(engine)->scan(scan);
    return SCT_OK;
}

static int compare_uses(const void *left, const void *right) {
    const sct_use *a = left, *b = right;
    return a->offset != b->offset ? SCT_ORDER(a->offset, b->offset) : SCT_ORDER(a->flags, b->flags);
}

/* Every path is kept, since a move must repair each. Of an ID, the first use is enough. */
static void keep_uses(sct_asset_node *node, sct_arena *keep, sct_scan *scan) {
    sct_map seen = { .arena = scan->arena };
    sct_locator locator = { .text = scan->text };
    bool is_text = !sct_is_binary(scan->text);
    SCT_SORT(scan->uses, compare_uses);
    SCT_EACH (sct_use, use, scan->uses) {
        size_t *flags = use->path.len ? NULL : sct_map_at(&seen, use->asset);
        if (flags && *flags == use->flags) continue;
        if (flags) *flags = use->flags;
        if (is_text) sct_locate(&use->line, &use->column, &locator, use->offset);
        use->asset = sct_str_copy(keep, use->asset);
        use->path = sct_str_copy(keep, use->path);
        use->field = sct_str_copy(keep, use->field);
        SCT_PUSH(keep, node->uses, *use);
    }
}

/* A link goes by the name of what it leads to as well. */
static bool is_secret(const sct_scan *scan) {
    const sct_file *file = scan->node->file;
    sct_str head = sct_str_head(scan->text, HEAD_BYTES), real;
    return sct_is_secret(scan->arena, scan->graph->rules, scan->node->path, head) ||
           (file->is_link && sct_os_real_path(&real, scan->arena, file->path.ptr, NULL) == SCT_OK &&
            sct_is_secret(scan->arena, scan->graph->rules, real, head));
}

/* A pack holds sources, so this is only a warning there. */
static sct_finding damage_finding(const sct_scan *scan) {
    sct_problem problem = scan->damage;
    problem.severity = SCT_WARNING;
    sct_doc doc = { scan->arena, .text = sct_is_binary(scan->text) ? SCT_STR("") : scan->text };
    return sct_finding_make(scan->arena, &doc, &problem, &(sct_locator){ .text = doc.text });
}

static sct_status scan_task(sct_arena *arena, void *context, size_t index, sct_error *err) {
    const wave *w = context;
    sct_asset_node *node = w->nodes.items[index];
    if (node->file->is_folder || node->escapes) return SCT_OK;
    sct_scan scan = { .arena = sct_arena_child(arena), .graph = w->graph, .node = node };
    bool recalled = false;
    if (scan_file(&recalled, &scan, node, arena, err) != SCT_OK)
        set_error(node, arena,
                  (sct_finding){ SCT_ERROR, .rule = sct_rule_id(SCT_RULE_UNREADABLE), .message = err->text });
    if (scan.unfollowed)
        set_error(node, arena,
                  (sct_finding){ SCT_WARNING, .rule = sct_rule_id(SCT_RULE_BINARY),
                                 .message = scan.unfollowed, .hint = "add what it uses with --include" });
    node->is_damaged = scan.damage.text != NULL;
    if (node->is_damaged) set_error(node, arena, damage_finding(&scan));
    keep_uses(node, arena, &scan);
    if (!recalled) node->type = type_of(&scan);
    sct_scan_cache_put(node, &scan);
    /* A scene or a script is needed whatever it holds. */
    node->is_secret = node->type == SCT_ASSET_OTHER && is_secret(&scan);
    SCT_EACH (const sct_str, name, scan.names) SCT_PUSH(arena, node->names, sct_str_copy(arena, *name));
    sct_arena_free(scan.arena);
    return SCT_OK;
}

static sct_ref ref_of_use(const sct_use *use) {
    sct_ref ref = { .kind = SCT_REF_ASSET,
                    .asset = use->asset,
                    .path = use->path,
                    .field = use->field,
                    .referrer = SCT_NONE,
                    .object = SCT_NONE };
    if (use->flags & SCT_USE_GUESS) ref.flags = SCT_REF_GUESS;
    if (use->flags & SCT_USE_NEEDED) ref.flags = SCT_REF_NEEDED;
    if (use->flags & SCT_USE_FROM_ROOT) ref.path_start = SCT_START_AT_ROOT;
    if (use->flags & SCT_USE_RELATIVE) ref.path_start = SCT_START_AT_FOLDER;
    return ref;
}

static sct_target find_target(sct_graph *graph, const sct_asset_node *referrer, const sct_use *use) {
    sct_ref ref = ref_of_use(use);
    sct_target target = sct_project_resolve(graph->project, referrer->file, &ref);
    bool is_other_text = use->flags & SCT_USE_GUESS && use->path.len == 0 && !target.file && !target.asset;
    return is_other_text ? (sct_target){ .outcome = SCT_NO_TARGET } : target;
}

void sct_graph_resolve_use(sct_graph *graph, const sct_asset_node *referrer, sct_use *use) {
    if (use->flags & SCT_USE_COMPUTED) return;
    sct_target target = find_target(graph, referrer, use);
    use->outcome = target.outcome;
    if (target.outcome == SCT_MISSING && target.asset) use->lost = target.asset->path;
    if (target.outcome == SCT_MISSING && !target.asset && use->flags & SCT_USE_GUESS)
        use->outcome = SCT_NO_TARGET;
    if (target.outcome != SCT_FOUND) return;
    if (target.file == graph->project->root) use->outcome = SCT_NO_TARGET;
    if (target.file == referrer->file || (referrer->owner && target.file == referrer->owner->file))
        use->flags |= SCT_USE_MENTION;
    /* What has an ID and is no node lies in the engine's store of downloaded packages. */
    if (target.asset && sct_file_within(target.file, graph->project->root) &&
        !sct_graph_at(graph, target.asset->path)) {
        use->outcome = SCT_ELSEWHERE;
        return;
    }
    use->target = sct_graph_node(graph, target.file);
    if (target.wrong_case) use->flags |= SCT_USE_WRONG_CASE;
    if (use->outcome != SCT_FOUND || (use->target && !use->target->escapes)) return;
    use->flags |= SCT_USE_OUTSIDE;
    use->outside = target.file;
    use->outcome = SCT_MISSING;
    use->target = NULL;
}

static void add_implied(sct_graph *graph, sct_uses *uses, sct_asset_node *target, uint32_t flag) {
    if (!target || target->escapes) return;
    sct_str name = flag == SCT_USE_SIDECAR ? sct_path_extension(target->path) : SCT_STR("");
    SCT_PUSH(graph->arena, *uses,
             (sct_use){ .asset = name,
                        .field = flag == SCT_USE_SIDECAR ? SCT_STR("sidecar") : SCT_STR("content"),
                        .flags = flag,
                        .outcome = SCT_FOUND,
                        .target = target });
}

/* Names are only matched, so a use leads to each file that declares its name. */
static void add_class_uses(sct_graph *graph, sct_uses *uses, const sct_asset_node *user, sct_use use) {
    size_t index = sct_map_get(&graph->by_class, use.asset);
    if (index >= graph->classes.count) return;
    use.outcome = SCT_FOUND;
    SCT_EACH (sct_asset_node *const, target, graph->classes.items[index]) {
        use.target = *target;
        if (*target != user && (!graph->rules->may_name || graph->rules->may_name(user, &use, *target)))
            SCT_PUSH(graph->arena, *uses, use);
    }
}

/* The uses move to the graph's arena, less the guesses that came to nothing. */
static void resolve_node(sct_graph *graph, sct_asset_node *node) {
    sct_uses uses = { 0 };
    if (node->cache_key.low) sct_blob_cache_will_use(graph->cache, node->cache_key);
    SCT_EACH (sct_use, use, node->uses) {
        if (use->flags & SCT_USE_CLASS) {
            add_class_uses(graph, &uses, node, *use);
            continue;
        }
        sct_graph_resolve_use(graph, node, use);
        if (use->outcome != SCT_NO_TARGET || use->flags & SCT_USE_COMPUTED)
            SCT_PUSH(graph->arena, uses, *use);
    }
    SCT_EACH_FILE_TYPE (type, graph->project->engine, node->owner ? 0 : SCT_FILE_SIDECAR)
        add_implied(graph, &uses, sct_graph_sidecar(graph, node, sct_str_of(type->extension)),
                    SCT_USE_SIDECAR);
    SCT_EACH (sct_file *const, child, node->file->children) {
        sct_asset_node *content = sct_graph_at(graph, sct_file_path_from(graph->project->root, *child));
        if (content && !content->owner) add_implied(graph, &uses, content, SCT_USE_CONTENT);
    }
    node->uses = uses;
}

static void declare_names(sct_graph *graph, sct_asset_node *node) {
    SCT_EACH (const sct_str, name, node->names) {
        if (sct_map_add(&graph->by_class, *name, graph->classes.count))
            SCT_PUSH(graph->arena, graph->classes, (sct_asset_nodes){ 0 });
        sct_asset_nodes *nodes = &graph->classes.items[sct_map_get(&graph->by_class, *name)];
        if (nodes->count == 0 || nodes->items[nodes->count - 1] != node) SCT_PUSH(graph->arena, *nodes, node);
    }
}

static void add_to_wave(wave *w, sct_arena *arena, sct_asset_node *node) {
    if (!node->scanned) SCT_PUSH(arena, w->nodes, node);
    node->scanned = true;
}

void sct_graph_scan(sct_graph *graph, sct_asset_nodes nodes) {
    wave w = { .graph = graph };
    SCT_EACH (sct_asset_node *const, node, nodes) add_to_wave(&w, graph->arena, *node);
    /* Any script may declare the class that another names, so all are read with the first files. */
    size_t scripts = graph->knows_classes || !sct_engine_has_any(graph->project->engine, SCT_FILE_CLASS)
                         ? 0
                         : graph->nodes.count;
    graph->knows_classes = true;
    for (size_t i = 0; i < scripts; i++)
        if (sct_engine_has_type(graph->project->engine, graph->nodes.items[i]->path, SCT_FILE_CLASS))
            add_to_wave(&w, graph->arena, graph->nodes.items[i]);
    (void)sct_parallel_for(graph->arena, w.nodes.count, graph->threads, scan_task, &w, &(sct_error){ 0 });
    for (size_t i = 0; i < scripts; i++)
        if (graph->rules->is_asset(graph->project, graph->nodes.items[i]->path))
            declare_names(graph, graph->nodes.items[i]);
    SCT_EACH (sct_asset_node *const, node, w.nodes) resolve_node(graph, *node);
}

void sct_graph_scan_all(sct_graph *graph) {
    /* A scan may add nodes, from folders that the engine ignores. */
    for (size_t count = 0; count < graph->nodes.count;) {
        count = graph->nodes.count;
        sct_graph_scan(graph, graph->nodes);
    }
}

sct_status sct_graph_text(sct_str *out, sct_arena *arena, const sct_graph *graph, const sct_asset_node *node,
                          sct_error *err) {
    SCT_TRY(sct_workspace_read(out, arena, graph->project->workspace, node->file, SIZE_MAX, err));
    if (sct_digest_eq(sct_digest_of(out->ptr, out->len), node->text_digest)) return SCT_OK;
    return sct_fail_changed(sct_graph_show(graph, node), err);
}

bool sct_is_source(const sct_project *project, sct_file *file) {
    const sct_asset_rules *rules = sct_asset_rules_of(project->engine);
    if (!project->engine->assets || file->is_folder || sct_project_is_sidecar(project, file)) return false;
    return (sct_is_model_or_shader(file->name) ||
            (rules->scans &&
             rules->scans(&(sct_asset_node){ .file = file, .path = file->name }, SCT_STR("")))) &&
           rules->is_asset(project, sct_file_path_from(project->root, file));
}

/* A string that only looks like a path may be anything, but one that is an asset's ID is no accident. */
static bool is_reference(const sct_use *use) {
    return !(use->flags & (SCT_USE_CLASS | SCT_USE_COMPUTED | SCT_USE_MENTION | SCT_USE_LOOSE)) &&
           (!(use->flags & SCT_USE_GUESS) || use->flags & SCT_USE_WEAK || use->path.len == 0);
}

static bool read_source(sct_str *out, sct_arena *arena, const sct_workspace *workspace,
                        const sct_file *file) {
    return sct_workspace_read(out, arena, workspace, file, HEAD_BYTES, NULL) == SCT_OK &&
           (out->len < HEAD_BYTES ||
            sct_workspace_read(out, arena, workspace, file, sct_scan_size(*out), NULL) == SCT_OK);
}

sct_doc *sct_source_open(sct_arena *arena, const sct_project *project, sct_file *file) {
    sct_scan scan = { arena, .node = &(sct_asset_node){ .file = file, .path = file->name } };
    if (read_source(&scan.text, arena, project->workspace, file))
        (sct_is_model_or_shader(file->name) ? sct_scan_model_or_shader
                                            : sct_asset_rules_of(project->engine)->scan)(&scan);
    bool is_binary = sct_is_binary(scan.text);
    sct_doc *doc = SCT_NEW(arena, sct_doc);
    *doc = (sct_doc){ arena, .path = file->path.ptr, .text = is_binary ? SCT_STR("") : scan.text };
    if (scan.damage.text) SCT_PUSH(arena, doc->problems, scan.damage);
    SCT_EACH (const sct_use, use, scan.uses) {
        sct_ref ref = ref_of_use(use);
        if (!is_binary) ref.target_span = (sct_span){ use->offset, use->offset };
        if (is_reference(use)) SCT_PUSH(arena, doc->refs, ref);
    }
    return doc;
}

/* A smaller file is parsed sooner than its entry is opened. */
enum { LEAST_TEXT_BYTES = 16 << 10 };

static uint32_t take_number(sct_str *rest) {
    uint32_t number = rest->len < 4 ? 0 : (uint32_t)sct_load_le(rest->ptr, 4);
    *rest = sct_str_from(*rest, 4);
    return number;
}

static sct_str take_text(sct_str *rest, sct_arena *keep) {
    size_t length = take_number(rest);
    sct_str text = sct_str_head(*rest, length);
    *rest = sct_str_from(*rest, length);
    return sct_str_copy(keep, text);
}

static sct_use take_use(sct_str *rest, sct_arena *keep) {
    sct_use use = { 0 };
    uint32_t *numbers[] = { &use.flags,  &use.offset,          &use.line,
                            &use.column, &use.path_span.start, &use.path_span.end };
    sct_str *texts[] = { &use.asset, &use.path, &use.field };
    for (size_t i = 0; i < SCT_COUNT(numbers); i++) *numbers[i] = take_number(rest);
    for (size_t i = 0; i < SCT_COUNT(texts); i++) *texts[i] = take_text(rest, keep);
    return use;
}

static void add_use(sct_buf *out, const sct_use *use) {
    const uint32_t numbers[] = { use->flags,  use->offset,          use->line,
                                 use->column, use->path_span.start, use->path_span.end };
    const sct_str texts[] = { use->asset, use->path, use->field };
    for (size_t i = 0; i < SCT_COUNT(numbers); i++) sct_buf_add_le(out, 4, numbers[i]);
    for (size_t i = 0; i < SCT_COUNT(texts); i++) {
        sct_buf_add_le(out, 4, texts[i].len);
        sct_buf_add(out, texts[i]);
    }
}

static sct_digest cache_key(const sct_scan *scan) {
    sct_buf key = { .arena = scan->arena };
    sct_buf_format(&key, "uses 5 " SCT_VERSION " %s %s\n", scan->graph->project->engine->name,
                   scan->node->path.ptr);
    sct_buf_add_le(&key, 8, scan->node->text_digest.low);
    sct_buf_add_le(&key, 8, scan->node->text_digest.high);
    return sct_digest_of(key.ptr, key.len);
}

static bool is_worth_keeping(const sct_scan *scan) {
    const sct_asset_node *node = scan->node;
    bool is_plain_document = !node->owner && node->file != scan->graph->project->project_file;
    return scan->graph->cache && scan->text.len >= LEAST_TEXT_BYTES && is_plain_document;
}

bool sct_scan_cache_get(sct_asset_node *node, sct_arena *keep, const sct_scan *scan) {
    if (!is_worth_keeping(scan)) return false;
    node->cache_key = cache_key(scan);
    sct_str rest;
    if (!sct_blob_cache_read(&rest, scan->arena, scan->graph->cache, node->cache_key)) return false;
    sct_uses uses = { 0 };
    uint32_t type = take_number(&rest);
    while (rest.len) {
        sct_use use = take_use(&rest, keep);
        if (use.path_span.start > use.path_span.end || use.path_span.end > scan->text.len) return false;
        SCT_PUSH(keep, uses, use);
    }
    if (type > SCT_ASSET_SIDECAR) return false;
    node->type = (sct_asset_type)type;
    node->uses = uses;
    return true;
}

void sct_scan_cache_put(const sct_asset_node *node, const sct_scan *scan) {
    if (!scan->doc || scan->asked_graph || !is_worth_keeping(scan)) return;
    sct_buf entry = { .arena = scan->arena };
    sct_buf_add_repeated(&entry, '\0', SCT_BLOB_HEADER_BYTES);
    sct_buf_add_le(&entry, 4, node->type);
    SCT_EACH (const sct_use, use, node->uses) add_use(&entry, use);
    sct_blob_cache_put(scan->graph->cache, scan->arena, node->cache_key, entry.ptr,
                       entry.len - SCT_BLOB_HEADER_BYTES);
}
