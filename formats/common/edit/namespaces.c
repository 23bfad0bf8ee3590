/* A base class is looked up as the compiler does it: in the namespaces around the class, from the inside out,
 * and then in those that the file uses. */
#include "common/edit/namespaces.h"

#include "base/path.h"

/* word {'.' word} */
static sct_str dotted_name(sct_arena *arena, const sct_token *word) {
    sct_str name = word->text;
    for (; sct_token_is_sign(word + 1, "."); word += 2) name = sct_str_join(arena, name, '.', word[2].text);
    return name;
}

static sct_str namespace_of(sct_arena *arena, const sct_script *script) {
    const sct_token *name = sct_script_declaration(script, "namespace", SCT_STR(""));
    return name ? dotted_name(arena, name) : SCT_STR("");
}

static sct_str qualify(sct_arena *arena, sct_str space, sct_str name) {
    return space.len ? sct_str_join(arena, space, '.', name) : name;
}

sct_script *sct_class_named(sct_project *project, sct_str full) {
    sct_arena *arena = project->workspace->arena;
    sct_str name = sct_str_from(full, sct_str_find_last(full, '.') + 1);
    sct_files files = sct_class_files(project, name, SCT_CSHARP);
    SCT_EACH (sct_file *const, file, files) {
        sct_script *script = sct_script_of(project, *file);
        if (sct_str_eq(qualify(arena, namespace_of(arena, script), name), full)) return script;
    }
    return NULL;
}

/* The class that a name means in this script, or NULL if that is not known. */
static sct_script *look_up(sct_project *project, const sct_script *script, sct_str name) {
    sct_arena *arena = project->workspace->arena;
    sct_script *found = NULL;
    for (sct_str space = namespace_of(arena, script); !found && space.len;) {
        found = sct_class_named(project, qualify(arena, space, name));
        size_t dot = sct_str_find_last(space, '.');
        space.len = dot == SCT_NO_INDEX ? 0 : dot;
    }
    if (!found) found = sct_class_named(project, name);
    SCT_EACH (const sct_token, token, script->tokens)
        if (!found && sct_token_is_word(token, "using"))
            found = sct_class_named(project, qualify(arena, dotted_name(arena, token + 1), name));
    return found;
}

/* The class of this name that a member of the script's family extends, or NULL. */
static sct_script *base_named(sct_project *project, sct_script *script, sct_str name) {
    sct_scripts family = sct_script_family(project, script);
    SCT_EACH (sct_script *const, member, family)
        SCT_EACH (const sct_token, token, (*member)->tokens) {
            if (!sct_token_is_sign(token - 1, ":") || !sct_token_is_word(token - 3, "class")) continue;
            sct_str base = dotted_name(project->workspace->arena, token);
            if (sct_str_eq(sct_str_from(base, sct_str_find_last(base, '.') + 1), name))
                return look_up(project, *member, base);
        }
    return NULL;
}

bool sct_script_has_fields_of(sct_project *project, sct_script *script, sct_file *file) {
    if (!sct_script_extends(project, script, file)) return false;
    if (script->language != SCT_CSHARP) return true;
    sct_arena *arena = project->workspace->arena;
    sct_str name = sct_path_stem(script->file->name);
    const sct_script *owner = sct_script_of(project, file), *namesake = script;
    if (!sct_script_declaration(owner, "class", name))
        namesake = base_named(project, script, sct_path_stem(file->name));
    return !namesake || sct_str_eq(namespace_of(arena, namesake), namespace_of(arena, owner));
}
