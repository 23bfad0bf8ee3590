/* Finding the engine of a file, and the defaults for what an engine leaves out. */
#include "engine/engine.h"

#include "base/path.h"
#include "engine/assets.h"
#include "engine/entities.h"
#include "engine/merge.h"
#include "engine/project.h"
#include "text/lines.h"
#include "text/yaml.h"

bool sct_engine_has_type(const sct_engine *engine, sct_str path, unsigned flags) {
    sct_str extension = sct_str_from(sct_path_extension(path), 1);
    SCT_EACH_FILE_TYPE (type, engine, flags)
        if (sct_str_eq_nocase(extension, sct_str_of(type->extension))) return true;
    return false;
}

const sct_engine *sct_engine_recognise(sct_str text, sct_str path) {
    text = sct_str_from(text, sct_bom_length(text));
    for (const sct_engine *const *engine = sct_engines; *engine; engine++)
        if ((*engine)->recognise(text, path)) return *engine;
    return NULL;
}

const sct_engine *sct_engine_expected(sct_str path) {
    for (const sct_engine *const *engine = sct_engines; *engine; engine++)
        if (sct_engine_has_type(*engine, path, SCT_FILE_OWN)) return *engine;
    return NULL;
}

sct_status sct_engine_require(const sct_engine *engine, const void *table, const char *job, const char *file,
                              sct_error *err) {
    if (table) return SCT_OK;
    return sct_fail(err, SCT_ERR_FORMAT, file, "scenetool does not support %s for %s files", job,
                    engine->title);
}

const sct_syntax *sct_syntax_of(const sct_engine *engine) {
    static const sct_syntax yaml = { .format_text = sct_yaml_format_text, .comment = '#' };
    return engine->syntax ? engine->syntax : &yaml;
}

static sct_target resolve_from_root(sct_project *project, sct_file *referrer, const sct_ref *ref) {
    (void)referrer;
    return sct_project_target_by_path(project, project->root, ref->path);
}

const sct_project_rules *sct_project_rules_of(const sct_engine *engine) {
    static const sct_project_rules none = { .resolve = resolve_from_root, .wrong_case = SCT_WARNING };
    return engine->project ? engine->project : &none;
}

const sct_entity_rules *sct_entity_rules_of(const sct_engine *engine) {
    static const sct_entity_rules none = { 0 };
    return engine->entities ? engine->entities : &none;
}

static bool is_any_asset(const sct_project *project, sct_str path) {
    (void)project, (void)path;
    return true;
}

static const char *is_no_root(const sct_project *project, const sct_asset_node *node) {
    (void)project, (void)node;
    return NULL;
}

static void scan_nothing(sct_scan *scan) {
    (void)scan;
}

const sct_asset_rules *sct_asset_rules_of(const sct_engine *engine) {
    static const sct_asset_rules none = { .id_style = SCT_ID_HEX,
                                          .has_path_ids = true,
                                          .is_asset = is_any_asset,
                                          .why_root = is_no_root,
                                          .scan = scan_nothing };
    return engine->assets ? engine->assets : &none;
}

const sct_word_rules *sct_word_rules_of(const sct_engine *engine) {
    static const sct_word_rules none = { 0 };
    return engine->merge && engine->merge->words ? engine->merge->words : &none;
}

const sct_merge_rules *sct_merge_rules_of(const sct_engine *engine) {
    static const sct_field_rule no_fields[] = { { 0 } };
    static const sct_merge_rules none = { .fields = no_fields };
    return engine->merge ? engine->merge : &none;
}
