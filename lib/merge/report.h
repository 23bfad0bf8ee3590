/* A merge's conflicts and what it settled, as people see them: with the names that the editor shows. */
#ifndef SCT_MERGE_REPORT_H
#define SCT_MERGE_REPORT_H

#include "compare/names.h"
#include "merge/merger.h"

/* Start it with the first two fields. */
typedef struct sct_reporter {
    sct_noise *noise;
    const sct_doc *result; /* from which the versions are quicker to index */
    sct_namer namers[SCT_SIDES];
} sct_reporter;

/* Each returns false if a version turns out to be unreadable. */
bool sct_report_conflict(sct_conflict *out, sct_reporter *reporter, const sct_conflict_record *conflict);
bool sct_report_settled(sct_settled *out, sct_reporter *reporter, const sct_settled_record *settled);

#endif
