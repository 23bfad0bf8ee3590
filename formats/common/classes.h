/* A project's scripts as classes: what each extends, and what it declares. Only the thread that owns the
 * workspace may use these. Each script is read once. */
#ifndef SCT_COMMON_CLASSES_H
#define SCT_COMMON_CLASSES_H

#include "common/tokens.h"
#include "project/project.h"

typedef struct sct_script sct_script;
typedef SCT_VEC(sct_script *) sct_scripts;

struct sct_script {
    sct_file *file; /* of a built-in script, its scene */
    sct_str text;   /* the whole file's */
    sct_language language;
    sct_tokens tokens;

    /* From sct_script_family: */
    sct_scripts family;
    sct_str engine_class; /* the first base that is no script of the project; empty if that is not known */

    struct sct_lookups *lookups; /* for the engine's use */
};

/* NULL if `file` is NULL, or is neither GDScript nor C#. */
sct_script *sct_script_of(sct_project *project, sct_file *file);

/* The GDScript between the quotes of a string in a document. */
sct_script *sct_script_built_in(sct_project *project, sct_file *file, sct_str text, sct_span string);

/* The script itself, the other parts of a partial class, and all that it extends. */
sct_scripts sct_script_family(sct_project *project, sct_script *script);

/* Whether `file` is in the script's family. `script` may be NULL. */
bool sct_script_extends(sct_project *project, sct_script *script, const sct_file *file);

/* The files that declare a class that other scripts can name, in byte order. */
sct_files sct_class_files(sct_project *project, sct_str name, sct_language language);

/* The word after `keyword` that is `name`, or with an empty `name` the first; or NULL. */
const sct_token *sct_script_declaration(const sct_script *script, const char *keyword, sct_str name);

/* In C#, a call counts too: the code would not compile without the method. */
bool sct_script_has_method(const sct_script *script, sct_str name);

/* The other scripts that have `file` in their family. */
sct_files sct_subclass_files(sct_project *project, sct_file *file);

/* Whether the new version of a script lacks a method, a signal or a base class that the old one has. */
bool sct_script_has_lost_member(const sct_script *old, const sct_script *now);

#endif
