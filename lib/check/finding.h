/* From a flaw, which has an offset, to a finding, which has a line and names its entity. */
#ifndef SCT_CHECK_FINDING_H
#define SCT_CHECK_FINDING_H

#include "scene/doc.h"
#include "text/lines.h"

/* The text, after the name of its object. */
sct_str sct_flaw_message(sct_arena *arena, sct_doc *doc, const sct_flaw *flaw);

/* `locator` is for the document's text; give it the flaws in order. */
sct_finding sct_finding_make(sct_arena *arena, sct_doc *doc, const sct_flaw *flaw, sct_locator *locator);

/* Sorts by place. */
void sct_flaws_sort(sct_flaws *flaws);

/* Tells the log of one flaw. */
void sct_log_flaw(const sct_log *log, sct_doc *doc, const sct_flaw *flaw);

/* The same number for the same flaw in another revision of the file. */
uint64_t sct_flaw_signature(const sct_doc *doc, const sct_flaw *flaw);

#endif
