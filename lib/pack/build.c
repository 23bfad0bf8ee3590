/* The `pack` job: find the assets, check and hash them, divide them among packs, write each output to a temp
 * file, and only then rename them all. */
#include "pack/pack.h"

#include "base/path.h"
#include "change/output.h"
#include "engine/assets.h"
#include "engine/engine.h"
#include "project/settings.h"

struct sct_built {
    sct_arena *arena;
    SCT_VEC(sct_built_file) files;
    SCT_VEC(sct_built_type) types;
    sct_built_totals totals;
};

typedef struct builder {
    const char *project, *output;
    sct_packer packer;
    sct_built *built;

    sct_arena *arena; /* freed before the call returns */
    sct_graph *graph;
    const sct_package_rules *package; /* NULL for a pack */
    sct_reach reach;
    sct_pack_inputs inputs;
    sct_output_packs packs;
    uint64_t base;
    sct_report report;
    sct_package_build shared;
    sct_outputs outputs;
    SCT_VEC(sct_temp_file *) temp_files;
} builder;

static bool is_patch(const sct_pack_opts *opts) {
    return opts->against && *opts->against;
}

static sct_status choose_kind(builder *b, sct_error *err) {
    const sct_pack_opts *opts = &b->packer.opts;
    const sct_engine *own = b->graph->project->engine;
    for (const sct_engine *const *engine = sct_engines; *engine; engine++) {
        const sct_package_rules *package = sct_asset_rules_of(*engine)->package;
        if (!package || !sct_path_has_extension(sct_str_of(b->output), package->extension)) continue;
        if (*engine != own)
            return sct_fail(err, SCT_ERR_ARGUMENT, b->output, "a .%s is for %s, and this is a %s project",
                            package->extension, (*engine)->title, own->title);
        if (opts->flags & SCT_PACK_STRIP_PATHS)
            return sct_fail(err, SCT_ERR_ARGUMENT, b->output, "a .%s cannot have its paths stripped",
                            package->extension);
        if (!package->hidden_by && (opts->flags & SCT_PACK_SPLIT || is_patch(opts)))
            return sct_fail(err, SCT_ERR_ARGUMENT, b->output, "a .%s cannot be split, or be a patch",
                            package->extension);
        b->packer.engine = package->extension; /* as a mounted one has it */
        b->package = package;
    }
    if ((opts->editor || opts->preset || opts->flags & SCT_PACK_REIMPORT) &&
        !(b->package && b->package->convert))
        return sct_fail(
            err, SCT_ERR_ARGUMENT, b->output,
            "this kind of package holds the sources, so it has no preset and nothing is imported for it");
    if (opts->flags & SCT_PACK_SPLIT && is_patch(opts))
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "a patch cannot be split");
    return SCT_OK;
}

static void add_product(sct_root_options *options, const builder *b, const char *path) {
    if (!path) return;
    sct_str product = sct_path_join(b->arena, b->graph->project->workspace->working_folder, sct_str_of(path));
    if (!sct_path_within(b->graph->project->root->path, product))
        SCT_PUSH(b->arena, options->products, product);
}

/* A scene that is given in place of its project is the only root. */
static void use_scene_as_root(builder *b) {
    sct_pack_opts *opts = &b->packer.opts;
    const sct_asset_node *named = b->project && sct_os_stat(b->project).kind == SCT_REGULAR
                                      ? sct_graph_named(b->graph, b->project)
                                      : NULL;
    if (!named || named->file == b->graph->project->project_file || (opts->roots && *opts->roots)) return;
    const char **roots = SCT_NEW_ARRAY(b->arena, const char *, 2);
    roots[0] = b->project;
    opts->roots = roots;
}

static sct_status gather(builder *b, sct_error *err) {
    const sct_pack_opts *opts = &b->packer.opts;
    use_scene_as_root(b);
    sct_root_options options = { opts->roots, opts->include, opts->exclude, .all = opts->flags & SCT_PACK_ALL,
                                 .withholds = true };
    SCT_TRY(sct_output_claim(&b->outputs, b->output, SCT_OUTPUT_PACKAGE, err));
    if (opts->depfile) SCT_TRY(sct_output_claim(&b->outputs, opts->depfile, SCT_OUTPUT_DEPFILE, err));
    if (opts->report) SCT_TRY(sct_output_claim(&b->outputs, opts->report, SCT_OUTPUT_REPORT, err));
    add_product(&options, b, b->output);
    add_product(&options, b, opts->report);
    add_product(&options, b, opts->depfile);
    add_product(&options, b, opts->cache);
    bool is_exported = b->package && b->package->convert;
    options.adds_to_engine_roots = is_exported && opts->flags & SCT_PACK_SPLIT;
    if (is_exported) SCT_TRY(b->package->start(&b->shared, err));
    SCT_TRY(sct_reach_find(&b->reach, b->graph, &options, err));
    if (b->package && b->package->prepare) SCT_TRY(b->package->prepare(&b->shared, err));
    SCT_TRY(sct_reach_check(&b->packer.totals.elsewhere, &b->reach, opts->flags & SCT_PACK_ALLOW_MISSING,
                            is_exported, err));
    SCT_TRY(sct_pack_inputs_gather(&b->inputs, &b->reach, opts->flags & SCT_PACK_STRIP_PATHS, err));
    if (b->inputs.count == 0)
        return sct_fail(err, SCT_ERR_NOT_FOUND, b->project,
                        "there is nothing to pack: no root was found, or all are excluded");
    SCT_EACH (sct_asset_node *const, node, b->graph->nodes)
        b->packer.totals.unreached += !(*node)->reached && sct_reach_may_take(&b->reach, *node);
    return is_exported ? SCT_OK : sct_pack_inputs_digest(b->arena, b->inputs, opts->threads, err);
}

static sct_status list_earlier(sct_listing **out, sct_arena *arena, const builder *b,
                               const char *const *paths, sct_error *err) {
    sct_pack *old;
    SCT_TRY(sct_pack_open_all(&old, arena, paths, err));
    if (strcmp(sct_layer_engine(old->layers), b->packer.engine) != 0)
        return sct_fail(err, SCT_ERR_ARGUMENT, old->layers->name,
                        "this pack is for another engine, or of another kind than the output");
    if (sct_pack_is_patch(old))
        return sct_fail(err, SCT_ERR_ARGUMENT, old->layers->name,
                        "this pack is itself a patch; give its base pack before it");
    return sct_listing_read(out, arena, old, err);
}

static void warn_of_late_files(const builder *b, sct_pack_inputs patch) {
    sct_map warned = { .arena = b->arena };
    SCT_EACH (const sct_pack_input, file, patch) {
        const char *why = file->node ? b->package->why_not_patched(&b->shared, file->node) : NULL;
        if (why && sct_map_add(&warned, file->node->path, 0))
            sct_log_note(b->packer.opts.log, SCT_WARNING, sct_graph_show(b->graph, file->node),
                         "%s; ship a whole package to be sure of the change", why);
    }
}

/* Replaces the items by those of the patch. */
static sct_status find_patch(sct_pack_inputs *items, builder *b, sct_error *err) {
    const sct_pack_opts *opts = &b->packer.opts;
    sct_listing *listing;
    SCT_TRY(list_earlier(&listing, b->arena, b, opts->against, err));
    b->base = sct_layer_field(&listing->pack->layers[listing->pack->count - 1], SCT_FOOTER_IDENTITY);
    sct_str output, base;
    SCT_TRY(sct_os_real_path(&output, b->arena, b->output, err));
    for (const char *const *path = opts->against; *path; path++) {
        SCT_TRY(sct_os_real_path(&base, b->arena, *path, err));
        if (sct_str_eq(base, output))
            return sct_fail(err, SCT_ERR_ARGUMENT, *path,
                            "a patch cannot overwrite its own base; choose another output");
        SCT_PUSH(b->arena, b->shared.other_inputs, sct_str_of(*path));
    }
    bool only_adds = opts->roots && *opts->roots;
    b->report = (sct_report){ .files = *items, .earlier = listing, .only_adds = only_adds };
    if (!b->package)
        return sct_patch_items(items, b->arena, listing, *items, opts->flags & SCT_PACK_STRIP_PATHS,
                               only_adds ? b->graph : NULL, err);
    *items = sct_patch_files(b->arena, listing, *items, b->package, only_adds);
    warn_of_late_files(b, *items);
    return SCT_OK;
}

/* Gives each output of an engine's package its files, in the order of their paths. */
static sct_status convert_packs(builder *b, sct_error *err) {
    sct_pack_inputs_sort_by_path(b->inputs);
    SCT_EACH (sct_output_pack, pack, b->packs) {
        sct_pack_inputs own = { 0 };
        SCT_EACH (const sct_pack_input, item, pack->items)
            if (!(item->flags & SCT_ENTRY_ELSEWHERE)) SCT_PUSH(b->arena, own, *item);
        sct_pack_inputs_sort_by_path(pack->items = own);
        if (!b->package->convert) continue;
        SCT_TRY(
            b->package->convert(&pack->items, &b->shared, pack == b->packs.items ? &b->inputs : NULL, err));
        sct_pack_inputs_sort_by_path(pack->items);
        SCT_TRY(sct_pack_inputs_digest(b->arena, pack->items, b->packer.opts.threads, err));
    }
    return SCT_OK;
}

static sct_status plan_packs(builder *b, sct_error *err) {
    if (b->packer.opts.flags & SCT_PACK_SPLIT)
        b->packs = sct_split_into_packs(&b->reach, b->inputs, b->output, b->package != NULL);
    else
        SCT_PUSH(b->arena, b->packs, (sct_output_pack){ b->output, b->inputs });
    if (b->package) SCT_TRY(convert_packs(b, err));
    if (is_patch(&b->packer.opts)) SCT_TRY(find_patch(&b->packs.items->items, b, err));
    for (size_t i = 1; i < b->packs.count; i++)
        SCT_TRY(sct_output_claim(&b->outputs, b->packs.items[i].path, SCT_OUTPUT_PACKAGE, err));
    SCT_EACH (const sct_output_pack, pack, b->packs)
        SCT_EACH (const sct_pack_input, item, pack->items)
            if (!(item->flags & SCT_ENTRY_NO_CONTENT)) b->packer.total += item->size;
    return SCT_OK;
}

/* The levels' packs are in the first pack's folder, so their temp files can join its batch. */
static sct_status open_output(sct_temp_file **out, builder *b, const char *path, bool is_level,
                              sct_error *err) {
    SCT_TRY(sct_temp_file_folder(b->arena, sct_path_folder(sct_path_given(b->arena, path)), err));
    SCT_TRY(is_level ? sct_temp_file_open_next(out, b->arena, path,
                                               b->temp_files.items[b->temp_files.count - 1], err)
                     : sct_temp_file_open(out, b->arena, path, err));
    SCT_PUSH(b->arena, b->temp_files, *out);
    return SCT_OK;
}

static sct_status write_package(builder *b, sct_output_pack *pack, sct_temp_file *temp_file, sct_error *err) {
    sct_package_job job = { b->graph, pack->items, temp_file, &b->packer, b->base };
    SCT_TRY(b->package->write(&job, err));
    pack->items = job.items;
    return SCT_OK;
}

static sct_status write_pack(builder *b, sct_output_pack *pack, sct_error *err) {
    sct_temp_file *temp_file;
    SCT_TRY(open_output(&temp_file, b, pack->path, pack != b->packs.items, err));
    SCT_TRY(b->package ? write_package(b, pack, temp_file, err)
                       : sct_pack_write(b->arena, sct_temp_file_sink, temp_file, pack->items, b->base,
                                        &b->packer, err));
    SCT_TRY(sct_temp_file_close(temp_file, err));
    sct_built_file file = { sct_str_copy(b->built->arena, sct_str_of(pack->path)).ptr,
                            .size = temp_file->temporary ? sct_os_stat(temp_file->temporary).size : 0 };
    SCT_EACH (const sct_pack_input, item, pack->items) {
        file.removals += (item->flags & SCT_ENTRY_REMOVED) != 0;
        if (item->flags & SCT_ENTRY_NO_ASSET) continue;
        file.assets++;
        b->packer.types[item->type].assets++;
        b->packer.types[item->type].size += item->size;
    }
    SCT_PUSH(b->built->arena, b->built->files, file);
    return SCT_OK;
}

/* A file that is there already, with the right bytes, is left alone: it may be the project's own. */
static sct_status write_beside(builder *b, sct_pack_input *item, sct_error *err) {
    sct_str folder = sct_path_folder(sct_path_given(b->arena, b->output));
    sct_pack_input both[] = { *item,
                              { .source = folder.len ? sct_str_join(b->arena, folder, '/', item->path).ptr
                                                     : sct_str_copy(b->arena, item->path).ptr } };
    const char *path = both[1].source;
    bool is_there = sct_os_stat(path).kind == SCT_REGULAR;
    SCT_TRY(sct_pack_inputs_digest(b->arena, (sct_pack_inputs){ both, is_there ? 2 : 1, 0 }, 1, err));
    SCT_PUSH(
        b->built->arena, b->built->files,
        (sct_built_file){ sct_str_copy(b->built->arena, sct_str_of(path)).ptr, both->size, .assets = 1 });
    if (is_there && both[0].size == both[1].size && both[0].hash == both[1].hash) return SCT_OK;
    sct_temp_file *temp_file;
    SCT_TRY(sct_output_claim(&b->outputs, path, SCT_OUTPUT_LIBRARY, err));
    SCT_TRY(open_output(&temp_file, b, path, true, err));
    SCT_TRY(sct_pack_input_stream(b->arena, both, sct_temp_file_sink, temp_file, err));
    return sct_temp_file_close(temp_file, err);
}

static sct_status write_depfile(builder *b, sct_error *err) {
    const sct_settings *settings;
    sct_temp_file *temp_file;
    SCT_TRY(sct_project_settings(&settings, b->graph->project, err));
    if (settings->path) SCT_PUSH(b->arena, b->shared.other_inputs, sct_str_of(settings->path));
    SCT_TRY(open_output(&temp_file, b, b->packer.opts.depfile, false, err));
    return sct_temp_file_write(temp_file, sct_depfile_text(&b->reach, b->output, b->shared.other_inputs),
                               err);
}

/* The earlier package may be the output itself, which has not been replaced yet. */
static sct_status write_report(builder *b, sct_error *err) {
    const sct_pack_opts *opts = &b->packer.opts;
    sct_report *report = &b->report;
    report->name = sct_path_name(sct_path_given(b->arena, b->output));
    report->is_by_path = b->package != NULL;
    SCT_EACH (const sct_built_file, file, b->built->files) report->written += file->size;
    SCT_EACH (const sct_output_pack, pack, b->packs)
        SCT_EACH (const sct_pack_input, item, pack->items)
            if (!is_patch(opts)) SCT_PUSH(b->arena, report->files, *item);
    sct_arena *scope = sct_arena_child(b->arena);
    if (opts->since && *opts->since) {
        sct_listing *listing;
        SCT_TRY(list_earlier(&listing, scope, b, opts->since, err));
        report->earlier = listing;
    }
    sct_str page = sct_report_page(b->arena, report);
    sct_arena_free(scope); /* Windows cannot replace a file that is mapped */
    sct_temp_file *temp_file;
    SCT_TRY(open_output(&temp_file, b, opts->report, false, err));
    return sct_temp_file_write(temp_file, page, err);
}

static void sum_up(const builder *b) {
    b->built->totals = b->packer.totals;
    for (uint32_t type = 0; type < SCT_COUNT(b->packer.types); type++) {
        sct_built_type row = b->packer.types[type];
        row.type = type;
        if (row.assets) SCT_PUSH(b->built->arena, b->built->types, row);
    }
}

static sct_status build(sct_arena *arena, void *context, sct_error *err) {
    builder *b = context;
    sct_packer *packer = &b->packer;
    b->built = SCT_NEW(arena, sct_built);
    b->built->arena = arena;
    b->arena = sct_arena_child(arena);
    b->outputs = (sct_outputs){ b->arena, .input = b->project ? b->project : "." };
    SCT_TRY(sct_graph_open(&b->graph, b->arena, b->project, packer->opts.threads, packer->opts.log, err));
    packer->id_style = b->graph->rules->id_style;
    packer->engine = b->graph->project->engine->name;
    b->shared = (sct_package_build){ b->graph, &b->reach, .packer = packer };
    SCT_TRY(choose_kind(b, err));
    sct_blob_cache_open(&packer->cache, b->arena, packer->opts.cache, packer->opts.log);
    if (packer->cache.folder) b->graph->cache = &packer->cache;
    SCT_TRY(gather(b, err));
    SCT_TRY(plan_packs(b, err));

    SCT_EACH (sct_output_pack, pack, b->packs) SCT_TRY(write_pack(b, pack, err));
    if (sct_os_stat(b->output).kind != SCT_SPECIAL)
        SCT_EACH (sct_pack_input, item, b->shared.beside) SCT_TRY(write_beside(b, item, err));
    sct_packer_advance(packer, packer->total);
    sct_blob_cache_close(&packer->cache, b->arena, packer->opts.log);
    if (packer->opts.depfile) SCT_TRY(write_depfile(b, err));
    if (packer->opts.report) SCT_TRY(write_report(b, err));
    sum_up(b);
    /* Last to first: a build tool takes the first output's time to mean that all are done. */
    for (size_t i = b->temp_files.count; i-- > 0;)
        SCT_TRY(sct_temp_file_publish(b->temp_files.items[i], err));
    sct_arena_free(b->arena);
    return SCT_OK;
}

sct_status sct_pack_build(sct_built **out, const char *project, const char *output, const sct_pack_opts *opts,
                          sct_error *err) {
    builder b = { .project = project, .output = output };
    sct_pack_opts *own = &b.packer.opts;
    sct_arena *kept;
    *out = NULL;
    SCT_TRY(sct_opts_read(own, sizeof *own, opts, err));
    if (!output || !*output) return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "the output has no name");
    if (own->level > SCT_PACK_MOST_LEVEL)
        return sct_fail(err, SCT_ERR_ARGUMENT, NULL, "the highest compression level is %d",
                        SCT_PACK_MOST_LEVEL);
    if (own->level == 0) own->level = SCT_PACK_DEFAULT_LEVEL;
    if (own->threads == 0) own->threads = sct_os_core_count();
    if (own->threads > SCT_OS_MAX_THREADS) own->threads = SCT_OS_MAX_THREADS;
    SCT_TRY(sct_call(&kept, build, &b, err));
    *out = b.built;
    return SCT_OK;
}

void sct_built_free(sct_built *built) {
    if (built) sct_arena_free(built->arena);
}

const sct_built_file *sct_built_file_at(const sct_built *built, size_t index) {
    return index < built->files.count ? &built->files.items[index] : NULL;
}

const sct_built_type *sct_built_type_at(const sct_built *built, size_t index) {
    return index < built->types.count ? &built->types.items[index] : NULL;
}

const sct_built_totals *sct_built_totals_of(const sct_built *built) {
    return &built->totals;
}
