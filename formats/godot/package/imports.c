/* Where each asset's imported files come from: the editor's cache if that is up to date, else an importer of
 * ours, else the editor itself. */
#include "base/module.h"
#include "base/path.h"
#include "godot/package/package.h"

/* Besides those for which `fix` can write an .import file. */
#define IMPORTED_BY_GODOT_4 "fbx blend obj escn fnt glsl ttc otc pfb pfm"
#define IMPORTED_BY_GODOT_3 "png jpg jpeg webp svg bmp tga exr hdr wav ogg mp3 glb gltf dae fbx obj escn"

#define TRANSLATIONS "csv_translation"

typedef struct importing {
    sct_godot_exporter *exporter;
    const sct_pack_opts *opts;
    const sct_import_module *module;
    const char *no_module; /* why it could not be loaded */
    sct_godot_editor_cache own, copy;
    sct_map loaded;           /* see is_loaded */
    size_t loaded_count;      /* how many of the reached nodes have added to it */
    sct_map named_extensions; /* the answers of scripts_name_extension */
} importing;

static sct_doc *import_file_of(const sct_godot_exporter *exporter, const sct_asset_node *node) {
    const sct_asset_node *sidecar = sct_graph_sidecar(exporter->build->graph, node, SCT_STR("import"));
    return sidecar && !sidecar->escapes ? sct_workspace_doc(exporter->project->workspace, sidecar->file, NULL)
                                        : NULL;
}

static sct_str remap_text(sct_doc *settings, const char *key) {
    return sct_node_text(sct_node_get(sct_godot_section_body(settings, "remap"), key));
}

/* Returns whether the engine imports the file. `is_table` says that translations are expected of it. */
static bool find_importer(sct_godot_imported *import, const sct_godot_exporter *exporter, bool is_table) {
    const sct_asset_node *node = import->node;
    if (node->file->is_folder || node->owner || sct_project_excludes(exporter->project, node->file))
        return false;
    import->settings = import_file_of(exporter, node);
    import->importer = remap_text(import->settings, "importer");
    if (import->importer.len) return true;
    if (!exporter->is_godot_4) return sct_path_has_extension(node->path, IMPORTED_BY_GODOT_3);
    const sct_godot_import *usual = sct_godot_importer(node->path);
    if (usual) import->importer = sct_str_of(usual->importer);
    if (is_table) import->importer = SCT_STR(TRANSLATIONS);
    return import->importer.len || sct_path_has_extension(node->path, IMPORTED_BY_GODOT_4);
}

/* `words.fr.translation` is made from `words.csv`, and is seldom committed. */
static sct_asset_node *table_of(const sct_godot_exporter *exporter, sct_str path) {
    if (!sct_str_ends(path, ".translation")) return NULL;
    sct_asset_node *table =
        sct_graph_at(exporter->build->graph,
                     SCT_CONCAT(exporter->arena, sct_path_stem(sct_path_stem(path)), SCT_STR(".csv")));
    sct_doc *settings = table ? import_file_of(exporter, table) : NULL;
    return !settings || sct_str_is(remap_text(settings, "importer"), TRANSLATIONS) ? table : NULL;
}

static bool is_to_table(const sct_use *use) {
    return use->target && sct_str_ends(use->path, ".translation") &&
           sct_path_has_extension(use->target->path, "csv");
}

/* The editor takes any new table for translations. That matters only to a game that lists its folder. */
static bool is_table_by_default(const sct_godot_exporter *exporter, const sct_asset_node *node) {
    return node->via && node->via_use->flags & SCT_USE_CONTENT && sct_path_has_extension(node->path, "csv") &&
           !import_file_of(exporter, node);
}

static void add_setting(sct_node *map, sct_arena *arena, const sct_node *value) {
    sct_node *copy = SCT_NEW(arena, sct_node);
    *copy = *value;
    copy->next = map->first;
    map->first = copy;
}

static const sct_node *settings_for(const sct_godot_exporter *exporter, const sct_godot_imported *import) {
    sct_arena *arena = exporter->arena;
    sct_node *map = sct_node_new(arena, SCT_MAP, 0);
    const sct_node *params =
        import->settings
            ? sct_godot_section_body(import->settings, "params")
            : sct_godot_project_setting(exporter->project, "importer_defaults", import->importer.ptr);
    SCT_EACH_CHILD (entry, params) add_setting(map, arena, entry);
    SCT_EACH_CHILD (entry, sct_godot_section_body(sct_project_file_doc(exporter->project), "rendering"))
        if (sct_str_starts(entry->key, "textures/") && sct_str_has(entry->key, "_compression/"))
            add_setting(map, arena, entry);
    add_setting(
        map, arena,
        &(sct_node){ .key = SCT_STR(SCT_GODOT_MINOR_SETTING),
                     .text = sct_str_format(arena, "%u", sct_godot_minor_version(exporter->project)) });
    if (sct_str_is(import->importer, TRANSLATIONS))
        add_setting(map, arena,
                    &(sct_node){ .key = SCT_STR("uid"), .text = remap_text(import->settings, "uid") });
    return map;
}

static const sct_importer *importer_for(importing *i, const sct_godot_imported *import) {
    const void *table;
    sct_error why;
    if (!i->module && !i->no_module) {
        if (sct_module_load(&table, i->exporter->arena, i->opts->module_folder, "import", &why) == SCT_OK)
            i->module = table;
        else
            i->no_module = sct_str_copy(i->exporter->arena, sct_str_of(why.text)).ptr;
    }
    for (const sct_importer *row = i->module ? i->module->importers : NULL; row && row->name; row++)
        if (sct_str_is(import->importer, row->name) &&
            sct_path_has_extension(import->node->path, row->extensions))
            return row;
    return NULL;
}

/* Sets up the task, or returns why we cannot import the asset. */
static const char *plan_task(importing *i, sct_godot_imported *import) {
    sct_arena *arena = i->exporter->arena;
    if (!i->exporter->is_godot_4) return "only the editor imports for Godot 3";
    if (SCT_ON_WINDOWS) return "scenetool has no importers on Windows";
    const sct_importer *importer = importer_for(i, import);
    if (i->no_module) return i->no_module;
    if (!importer && (import->importer.len == 0 || sct_str_is(import->importer, "texture")))
        return "only the editor imports this kind of file";
    if (!importer)
        return sct_str_format(arena, "only the editor has the importer %.*s", SCT_FMT(import->importer)).ptr;
    import->task = (sct_import_task){ import->node, importer, .settings = settings_for(i->exporter, import) };
    const char *setting = importer->unsupported ? importer->unsupported(import->task.settings) : NULL;
    return setting ? sct_str_format(arena, "only the editor can follow its setting %s", setting).ptr : NULL;
}

static bool has_error(const sct_asset_node *node) {
    return node && node->error.message;
}

/* When the newest of the files was written that the import depends on, and of which the editor notes no sum;
 * or 0. */
static uint64_t time_of_other_sources(const sct_godot_exporter *exporter, const sct_godot_imported *import) {
    sct_project *project = exporter->project;
    sct_str name =
        sct_node_text(sct_node_get(sct_godot_section_body(import->settings, "params"), "import_script/path"));
    const sct_file *script =
        !name.len ? NULL
        : sct_str_starts(name, SCT_GODOT_RES)
            ? sct_project_target_by_path(project, project->root, sct_godot_from_root(name)).file
            : sct_project_target_by_id(project, sct_godot_uid(exporter->arena, name)).file;
    uint64_t newest = script ? sct_os_write_time(script->path.ptr) : 0;
    SCT_EACH (const sct_use, use, import->node->uses) {
        bool is_part = sct_use_needs(use) && sct_path_has_extension(use->target->path, SCT_GODOT_MODEL_PARTS);
        uint64_t time = is_part ? sct_os_write_time(use->target->file->path.ptr) : 0;
        if (time > newest) newest = time;
    }
    return newest;
}

static uint64_t time_of_cached(const sct_godot_exporter *exporter, const sct_godot_imported *import) {
    return sct_os_write_time(sct_str_format(exporter->arena, "%s/%s/%s.md5",
                                            exporter->project->root->path.ptr, exporter->imported_folder,
                                            sct_godot_imported_stem(exporter->arena, import->node->path).ptr)
                                 .ptr);
}

/* Where the editor has not noted which settings it used, its cache is only the second choice. */
static void plan(importing *i, sct_import_tasks *tasks, sct_godot_imported *import) {
    sct_godot_exporter *exporter = i->exporter;
    import->is_done = sct_str_among(import->importer, "keep skip");
    if (import->is_done) return;
    uint64_t other_time = time_of_other_sources(exporter, import);
    bool may_be_old = other_time && (i->opts->editor || other_time > time_of_cached(exporter, import)),
         may_reuse = !(i->opts->flags & SCT_PACK_REIMPORT) && !may_be_old,
         knows_settings = sct_map_has(&i->own.settings_sums, import->node->path);
    if (!may_reuse || !knows_settings || !sct_godot_take_cached(exporter, import, &i->own)) {
        import->obstacle = plan_task(i, import);
        if (!import->obstacle)
            SCT_PUSH(exporter->arena, *tasks, &import->task);
        else if (may_reuse && !knows_settings)
            (void)sct_godot_take_cached(exporter, import, &i->own);
    }
}

static void add_import(importing *i, sct_import_tasks *tasks, sct_asset_node *node, bool is_table) {
    sct_godot_exporter *exporter = i->exporter;
    sct_godot_imported found = { .node = node };
    if (sct_map_has(&exporter->import_by_path, node->path) || has_error(node) ||
        has_error(sct_graph_sidecar(exporter->build->graph, node, SCT_STR("import"))) ||
        !find_importer(&found, exporter, is_table))
        return;
    sct_godot_imported *import = SCT_NEW(exporter->arena, sct_godot_imported);
    *import = found;
    sct_map_add(&exporter->import_by_path, node->path, exporter->imports.count);
    SCT_PUSH(exporter->arena, exporter->imports, import);
    plan(i, tasks, import);
}

/* A translation that is on the disk may be old, so it is made again too. */
static void add_tables(importing *i, sct_import_tasks *tasks, sct_asset_node *user) {
    const sct_uses uses = user->uses;
    SCT_EACH (const sct_use, use, uses) {
        if (!sct_use_needs(use) || use->flags & SCT_USE_CONTENT) continue;
        sct_use to_table = *use;
        to_table.target =
            table_of(i->exporter, is_to_table(use) ? sct_godot_from_root(use->path) : use->target->path);
        if (!to_table.target) continue;
        if (to_table.target != use->target) sct_reach_add_use(i->exporter->build->reach, user, to_table);
        if (to_table.target->reached) add_import(i, tasks, to_table.target, true);
    }
}

const sct_godot_imported *sct_godot_import_of(const sct_godot_exporter *exporter,
                                              const sct_asset_node *node) {
    size_t index = sct_map_get(&exporter->import_by_path, node->path);
    return index != SCT_NO_INDEX && exporter->imports.items[index]->is_done ? exporter->imports.items[index]
                                                                            : NULL;
}

void sct_godot_add_product(sct_godot_exporter *exporter, sct_godot_imported *import, sct_str path,
                           sct_str bytes) {
    sct_arena *arena = exporter->arena;
    bool is_sidecar = sct_str_ends(path, ".import");
    SCT_PUSH(arena, import->files,
             (sct_pack_input){ .path = sct_str_copy(arena, path),
                               .type = is_sidecar ? SCT_ASSET_SIDECAR : import->node->type,
                               .node = import->node,
                               .bytes = bytes });
    if (sct_path_within(path, sct_str_of(exporter->imported_folder))) return;
    size_t index = sct_map_get(&exporter->import_by_path, import->node->path);
    sct_str resource = is_sidecar ? sct_path_stem(path) : path;
    uint64_t uid = is_sidecar ? sct_godot_uid_number(sct_span_text(bytes, sct_godot_find_own_uid(bytes)))
                              : sct_godot_binary_uid(arena, bytes);
    sct_map_add(&exporter->generated, SCT_CONCAT(arena, SCT_STR(SCT_GODOT_RES), resource), index);
    if (uid == SCT_GODOT_NO_UID) return;
    sct_map_add(&exporter->generated, sct_godot_format_uid(arena, uid), index);
    SCT_PUSH(arena, exporter->uids, (sct_godot_uid_entry){ uid, resource });
}

/* All that a game reads of an .import file. */
static sct_str format_remap(const sct_godot_exporter *exporter, const sct_godot_imported *import,
                            sct_str product) {
    sct_buf out = { .arena = exporter->arena };
    sct_buf_format(&out, "[remap]\n\nimporter=\"%s\"\ntype=\"%s\"\n", import->task.importer->name,
                   import->task.importer->type);
    if (import->node->declared)
        sct_buf_format(&out, "uid=\"%s\"\n", sct_godot_format_uid(out.arena, import->node->id.low).ptr);
    sct_buf_add(&out, SCT_STR("path="));
    sct_godot_quote(&out, SCT_CONCAT(out.arena, SCT_STR(SCT_GODOT_RES), product));
    sct_buf_add_char(&out, '\n');
    return sct_buf_str(&out);
}

static bool asks_for_gpu_format(const sct_godot_imported *import) {
    return sct_str_is(import->importer, "texture") &&
           sct_str_among(sct_node_text(sct_node_get(import->task.settings, "compress/mode")), "2 4");
}

/* Translations lie beside their source, and are loaded by their own paths. */
static void take_products(sct_godot_exporter *exporter, sct_godot_imported *import) {
    sct_arena *arena = exporter->arena;
    sct_str source = import->node->path;
    SCT_EACH (const sct_product, product, import->task.products) {
        if (sct_str_is(import->importer, TRANSLATIONS)) {
            sct_godot_add_product(exporter, import, SCT_CONCAT(arena, sct_path_stem(source), product->name),
                                  product->bytes);
            continue;
        }
        sct_str path = SCT_CONCAT(arena, sct_str_of(exporter->imported_folder), SCT_STR("/"),
                                  sct_godot_imported_stem(arena, source), product->name);
        sct_godot_add_product(exporter, import, path, product->bytes);
        sct_godot_add_product(exporter, import, SCT_CONCAT(arena, source, SCT_STR(".import")),
                              format_remap(exporter, import, path));
    }
    sct_built_totals *totals = &exporter->build->packer->totals;
    totals->imports++;
    totals->cached_imports += import->task.was_cached;
    totals->uncompressed_textures += asks_for_gpu_format(import);
    import->is_done = true;
}

static sct_finding import_error(const importing *i) {
    return (sct_finding){ i->opts->flags & SCT_PACK_ALLOW_MISSING ? SCT_WARNING : SCT_ERROR,
                          .rule = sct_rule_id(SCT_RULE_MISSING_ASSET) };
}

static void report(const importing *i, const sct_godot_imported *import) {
    sct_arena *arena = i->exporter->arena;
    sct_finding error = import_error(i);
    if (import->task.failure) {
        error.rule = sct_rule_id(SCT_RULE_UNREADABLE);
        error.message = sct_str_format(arena, "cannot import it: %s", import->task.failure).ptr;
    } else if (i->copy.root) {
        error.message = "the editor did not import this asset";
        error.hint = "--verbose shows what the editor printed";
    } else {
        error.message =
            sct_str_format(arena, "this asset has no up-to-date import, and %s", import->obstacle).ptr;
        error.hint = "give --godot PROGRAM, or open the project in the editor first";
    }
    import->node->error = error;
}

/* Metadata whose name starts with `_` is the editor's own. Add-ons note there what a node was drawn from. */
static bool is_loaded(importing *i, const sct_asset_node *node) {
    const sct_asset_nodes *reached = &i->exporter->build->reach->nodes;
    for (; i->loaded_count < reached->count; i->loaded_count++) {
        const sct_asset_node *user = reached->items[i->loaded_count];
        SCT_EACH (const sct_use, use, user->uses)
            if (sct_use_needs(use) && use->target != user->owner &&
                (use->flags & SCT_USE_NEEDED || !sct_str_starts(use->field, "metadata/_")))
                sct_map_add(&i->loaded, use->target->path, 0);
    }
    return sct_map_has(&i->loaded, node->path);
}

/* A script that works out the path of such a file has to get the extension from somewhere. */
static bool scripts_name_extension(importing *i, sct_str extension) {
    size_t *known = sct_map_at(&i->named_extensions, extension);
    if (*known != SCT_NO_INDEX) return *known;
    const sct_package_build *build = i->exporter->build;
    sct_arena *scratch = sct_arena_child(i->exporter->arena);
    *known = false;
    SCT_EACH (sct_asset_node *const, node, build->reach->nodes) {
        sct_str text;
        if (*known || (*node)->is_optional || (*node)->type != SCT_ASSET_SCRIPT) continue;
        *known = sct_graph_text(&text, scratch, build->graph, *node, NULL) != SCT_OK ||
                 sct_str_find(text, extension) != SCT_NO_INDEX;
        sct_arena_reset(scratch);
    }
    sct_arena_free(scratch);
    return *known;
}

static bool is_only_in_metadata(importing *i, const sct_asset_node *node) {
    return node->via && sct_str_starts(node->via_use->field, "metadata/_") && !is_loaded(i, node);
}

/* The lack of an import is no reason to stop if the game has no way to load the asset. */
static void leave_out_if_unused(importing *i, sct_godot_imported *import) {
    const sct_asset_node *node = import->node;
    if (!node->is_optional || is_loaded(i, node) || scripts_name_extension(i, sct_path_extension(node->path)))
        return;
    sct_log_note(i->opts->log, SCT_WARNING, sct_graph_show(i->exporter->build->graph, node),
                 "left out: nothing refers to it, and %s",
                 i->copy.root ? "the editor did not import it" : import->obstacle);
    import->is_done = true;
}

static sct_status finish(importing *i, sct_godot_imported *import, sct_error *err) {
    if (import->obstacle && !import->is_done && is_only_in_metadata(i, import->node)) {
        sct_log_note(i->opts->log, SCT_INFO, sct_graph_show(i->exporter->build->graph, import->node),
                     "left out: only the editor's own metadata refers to it");
        import->is_done = true;
    }
    import->is_done |=
        (import->obstacle || import->task.failure) && is_table_by_default(i->exporter, import->node);
    if (import->is_done) return SCT_OK;
    if (!import->obstacle && !import->task.failure) take_products(i->exporter, import);
    if (import->obstacle && i->opts->editor && !i->copy.root) {
        sct_file *root;
        SCT_TRY(sct_godot_run_editor(&root, i->exporter, err));
        i->copy = sct_godot_editor_cache_open(i->exporter, root);
    }
    if (import->obstacle && i->copy.root) (void)sct_godot_take_cached(i->exporter, import, &i->copy);
    if (import->obstacle && !import->is_done) leave_out_if_unused(i, import);
    if (!import->is_done) report(i, import);
    return SCT_OK;
}

/* A reference to a file that an import makes is as good as one to its source. */
static void resolve_generated(const sct_godot_exporter *exporter, sct_asset_node *user) {
    SCT_EACH (sct_use, use, user->uses) {
        size_t index = sct_map_get(&exporter->generated, use->path);
        if (index == SCT_NO_INDEX) index = sct_map_get(&exporter->generated, use->asset);
        if (use->target || index == SCT_NO_INDEX) continue;
        use->target = exporter->imports.items[index]->node;
        use->outcome = SCT_FOUND;
    }
}

/* The editor does not delete the translation of a column that is gone. A clone would not have that file. */
static bool is_left_over(const sct_godot_exporter *exporter, sct_str path) {
    const sct_asset_node *table = table_of(exporter, path),
                         *file = sct_graph_at(exporter->build->graph, path);
    return table && sct_godot_import_of(exporter, table) && (!file || file->is_ignored) &&
           !sct_map_has(&exporter->generated, SCT_CONCAT(exporter->arena, SCT_STR(SCT_GODOT_RES), path));
}

/* A reference to a translation that its table does not make leads nowhere. */
static void drop_old_translations(const sct_godot_exporter *exporter, sct_asset_node *user) {
    user->is_left_out |= is_left_over(exporter, user->path);
    SCT_EACH (sct_use, use, user->uses) {
        if (user->owner || !sct_use_needs(use) || use->flags & SCT_USE_CONTENT ||
            !is_left_over(exporter, is_to_table(use) ? sct_godot_from_root(use->path) : use->target->path))
            continue;
        use->target = NULL;
        use->outcome = SCT_MISSING;
    }
}

/* Why the game cannot load this file as a resource, or NULL. */
static const char *why_not_imported(const sct_godot_exporter *exporter, const sct_asset_node *node) {
    const sct_godot_imported *import = sct_godot_import_of(exporter, node);
    if (import && sct_str_is(import->importer, "skip"))
        return "its importer is skip; choose another importer";
    if (!sct_godot_importer(node->path) || sct_path_has_extension(node->path, "csv")) return NULL;
    if (import && sct_str_is(import->importer, "keep"))
        return "its importer is keep; choose another importer";
    return sct_project_excludes(exporter->project, node->file)
               ? "the editor ignores its folder; move it, or delete the folder's .gdignore"
               : NULL;
}

/* The engine reads the images that the project file names as files, and a model's importer does too. */
static void require_imports(const importing *i, const sct_asset_node *user) {
    const sct_godot_exporter *exporter = i->exporter;
    if (user->owner || user->file == exporter->project->project_file ||
        sct_project_excludes(exporter->project, user->file))
        return;
    uint32_t flags = SCT_USE_NEEDED | (sct_godot_import_of(exporter, user) ? SCT_USE_BINARY : 0);
    SCT_EACH (const sct_use, use, user->uses) {
        sct_asset_node *target = (use->flags & flags) == flags ? sct_use_needs(use) : NULL;
        if (!target || (has_error(target) && (user->is_optional || target->error.severity == SCT_ERROR)))
            continue;
        const char *why = why_not_imported(exporter, target);
        if (!why) continue;
        target->error = import_error(i);
        if (user->is_optional) target->error.severity = SCT_WARNING;
        target->error.message =
            sct_str_format(exporter->arena, "%s loads this asset, which is never imported: %s",
                           user->path.ptr, why)
                .ptr;
    }
}

sct_status sct_godot_import_reached(sct_godot_exporter *exporter, sct_error *err) {
    sct_package_build *build = exporter->build;
    const sct_asset_nodes *reached = &build->reach->nodes;
    importing i = { exporter, &build->packer->opts,
                    .own = sct_godot_editor_cache_open(exporter, exporter->project->root),
                    .loaded.arena = exporter->arena, .named_extensions.arena = exporter->arena };
    for (size_t planned = 0, finished = 0; planned < reached->count;) {
        sct_import_tasks tasks = { 0 };
        for (; planned < reached->count; planned++) {
            add_tables(&i, &tasks, reached->items[planned]);
            add_import(&i, &tasks, reached->items[planned],
                       is_table_by_default(exporter, reached->items[planned]));
        }
        SCT_TRY(sct_imports_run(tasks, i.module, build->graph, &build->packer->cache, err));
        for (; finished < exporter->imports.count; finished++)
            SCT_TRY(finish(&i, exporter->imports.items[finished], err));
    }
    SCT_EACH (sct_asset_node *const, node, *reached) {
        resolve_generated(exporter, *node);
        drop_old_translations(exporter, *node);
        require_imports(&i, *node);
    }
    return SCT_OK;
}
