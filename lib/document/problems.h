/* Collecting problems, which have offsets, and turning them into findings, which have lines. */
#ifndef SCT_DOCUMENT_PROBLEMS_H
#define SCT_DOCUMENT_PROBLEMS_H

#include "document/document.h"
#include "text/lines.h"

/* Adds a problem to a list. The format gives its text, which is also its subject if it has none. */
void sct_problems_vadd(sct_problems *problems, sct_arena *arena, sct_problem problem, const char *format,
                       va_list args) SCT_PRINTF(4, 0);

/* The name of the problem's object, and then its text. */
sct_str sct_problem_message(sct_arena *arena, sct_doc *doc, const sct_problem *problem);

/* `locator` is for the document's text; give it the problems in order. */
sct_finding sct_finding_make(sct_arena *arena, sct_doc *doc, const sct_problem *problem,
                             sct_locator *locator);

/* Sorts by offset. */
void sct_problems_sort(sct_problems *problems);

void sct_log_problem(const sct_log *log, sct_doc *doc, const sct_problem *problem);

/* The same number for the same problem in another revision of the file. */
uint64_t sct_problem_signature(const sct_doc *doc, const sct_problem *problem);

/* Checks the IDs, references and hierarchy of an indexed document, and adds to its problems. */
void sct_check_structure(sct_doc *doc);

/* The problems that the document would then have. The list is valid until one is next added. */
sct_problems sct_structure_problems(sct_doc *doc);

/* Whether an object is of a kind that has an ID of its own. */
static inline bool sct_object_has_id(const sct_object *object) {
    return object->role != SCT_ROLE_SETTINGS && object->role != SCT_ROLE_FRAME;
}

#endif
