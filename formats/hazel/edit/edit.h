/* What refactor.c gives to Hazel's sct_edit_rules. */
#ifndef SCT_HAZEL_EDIT_EDIT_H
#define SCT_HAZEL_EDIT_EDIT_H

#include "engine/edit.h"
#include "hazel/hazel.h"

bool sct_hazel_can_replace(sct_replacement *replacement);
const char *sct_hazel_retarget(sct_replacement *replacement, sct_edits *edits, sct_doc *doc,
                               const sct_ref *ref);
void sct_hazel_find_field(sct_field_renaming *renaming, sct_expansion *x);

#endif
