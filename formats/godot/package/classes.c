/* The list by which a game finds a script from the name of its class. */
#include "base/path.h"
#include "common/tokens.h"
#include "godot/package/package.h"
#include "text/lines.h"

typedef struct script_class {
    sct_str name, path, icon;
    sct_str base;      /* a class of the engine's, or one with a name */
    sct_str base_path; /* from the root, if the script extends a file */
    bool is_tool, is_abstract;
} script_class;

static sct_str path_from_root(const sct_godot_exporter *exporter, sct_str script, sct_str text) {
    const sct_asset *asset = sct_project_asset(exporter->project, sct_godot_uid(exporter->arena, text));
    if (asset) return asset->path;
    if (sct_str_has(text, "://")) return sct_godot_from_root(text);
    sct_str folder = SCT_CONCAT(exporter->arena, SCT_STR("/"), sct_path_folder(script));
    return sct_str_from(sct_path_join(exporter->arena, folder, text), 1);
}

/* header = {annotation | string | "class_name" name | "extends" (name | string)}
 * The editor lists no base for a script that extends an inner class. */
static void read_gdscript(script_class *c, const sct_godot_exporter *exporter, sct_tokens tokens) {
    bool follows_abstract = false;
    c->base = SCT_STR("RefCounted");
    SCT_EACH (const sct_token, token, tokens) {
        if (sct_token_is_word(token, "func var const class signal enum static") &&
            !sct_token_is_sign(token - 1, ".@"))
            return;
        bool is_annotation = sct_token_is_sign(token - 1, "@");
        c->is_tool |= is_annotation && sct_token_is_word(token, "tool");
        c->is_abstract |= follows_abstract && sct_token_is_word(token, "class_name extends");
        follows_abstract |= is_annotation && sct_token_is_word(token, "abstract");
        if (is_annotation && sct_token_is_word(token, "icon"))
            c->icon = SCT_CONCAT(exporter->arena, SCT_STR(SCT_GODOT_RES),
                                 path_from_root(exporter, c->path, token[2].text));
        if (!sct_token_is_word(token, "extends")) continue;
        bool is_inner = sct_token_is_sign(token + 2, ".");
        c->base = token[1].kind == SCT_TOKEN_WORD && !is_inner ? token[1].text : SCT_STR("");
        if (token[1].kind == SCT_TOKEN_STRING && !is_inner)
            c->base_path = path_from_root(exporter, c->path, token[1].text);
    }
}

/* Only the class that has the file's name counts, and only with the attribute GlobalClass. */
static void read_csharp(script_class *c, sct_tokens tokens) {
    bool is_global = false;
    SCT_EACH (const sct_token, token, tokens) {
        if (sct_token_is_sign(token, "{};")) is_global = c->is_abstract = c->is_tool = false;
        is_global |= sct_token_is_word(token, "GlobalClass");
        c->is_abstract |= sct_token_is_word(token, "abstract");
        c->is_tool |= sct_token_is_word(token, "Tool");
        if (!is_global || !sct_token_is_word(token, "class") || !sct_token_is_sign(token + 2, ":") ||
            !sct_str_eq(token[1].text, sct_path_stem(sct_path_name(c->path))))
            continue;
        const sct_token *base = token + 3;
        while (sct_token_is_sign(base + 1, ".")) base += 2;
        c->name = token[1].text;
        c->base = base->text;
        return;
    }
}

static sct_status read_class(script_class *out, const sct_godot_exporter *exporter,
                             const sct_asset_node *node, sct_error *err) {
    sct_str text;
    *out = (script_class){ sct_class_of(node), .path = node->path };
    SCT_TRY(
        sct_workspace_read(&text, exporter->arena, exporter->project->workspace, node->file, SIZE_MAX, err));
    text = sct_str_from(text, sct_bom_length(text));
    sct_arena *scratch = sct_arena_child(exporter->arena);
    if (sct_path_has_extension(node->path, "cs"))
        read_csharp(out, sct_tokenize(scratch, text, SCT_CSHARP));
    else
        read_gdscript(out, exporter, sct_tokenize(scratch, text, SCT_GDSCRIPT));
    sct_arena_free(scratch);
    return SCT_OK;
}

/* A script that extends a file has that file's base. */
static sct_status find_base(script_class *c, const sct_godot_exporter *exporter, sct_error *err) {
    script_class ancestor = *c;
    for (int depth = 0; depth < SCT_MAX_DEPTH && ancestor.base_path.len; depth++) {
        const sct_asset_node *node = sct_graph_at(exporter->build->graph, ancestor.base_path);
        if (!node || !node->reached || node->file->is_folder) break;
        SCT_TRY(read_class(&ancestor, exporter, node, err));
    }
    c->base = ancestor.base;
    return SCT_OK;
}

static void add_class(sct_buf *out, const script_class *c) {
    sct_buf_add(out, SCT_STR("{\n\"base\": &"));
    sct_godot_quote(out, c->base);
    sct_buf_add(out, SCT_STR(",\n\"class\": &"));
    sct_godot_quote(out, c->name);
    sct_buf_add(out, SCT_STR(",\n\"icon\": "));
    sct_godot_quote(out, c->icon);
    sct_buf_format(out, ",\n\"is_abstract\": %s,\n\"is_tool\": %s,\n\"language\": &\"%s\",\n\"path\": ",
                   c->is_abstract ? "true" : "false", c->is_tool ? "true" : "false",
                   sct_path_has_extension(c->path, "cs") ? "C#" : "GDScript");
    sct_godot_quote(out, SCT_CONCAT(out->arena, SCT_STR(SCT_GODOT_RES), c->path));
    sct_buf_add(out, SCT_STR("\n}"));
}

static int compare_classes(const void *left, const void *right) {
    const script_class *a = left, *b = right;
    int order = sct_str_compare(a->name, b->name);
    return order ? order : sct_str_compare(a->path, b->path);
}

sct_status sct_godot_list_classes(sct_str *out, const sct_godot_exporter *exporter, sct_pack_inputs assets,
                                  sct_error *err) {
    SCT_VEC(script_class) classes = { 0 };
    SCT_EACH (const sct_pack_input, asset, assets) {
        if (asset->node->names.count == 0 && !sct_path_has_extension(asset->path, "cs")) continue;
        script_class c;
        SCT_TRY(read_class(&c, exporter, asset->node, err));
        SCT_TRY(find_base(&c, exporter, err));
        if (c.name.len && !sct_project_excludes(exporter->project, asset->node->file))
            SCT_PUSH(exporter->arena, classes, c);
    }
    SCT_SORT(classes, compare_classes);
    sct_buf list = { .arena = exporter->arena };
    sct_buf_add(&list, SCT_STR("list=["));
    SCT_EACH (const script_class, c, classes) {
        if (c != classes.items) sct_buf_add(&list, SCT_STR(", "));
        add_class(&list, c);
    }
    sct_buf_add(&list, SCT_STR("]\n"));
    *out = sct_buf_str(&list);
    return SCT_OK;
}
