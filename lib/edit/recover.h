/* Finding an ID that an object has lost. A new one would leave its references dangling, and hide why. */
#ifndef SCT_EDIT_RECOVER_H
#define SCT_EDIT_RECOVER_H

#include "edit/earlier.h"

typedef struct sct_recovered {
    sct_str id; /* empty if there is no trace of it */
    const char *reason;
    bool guessed;
} sct_recovered;

/* One for each object, set for those with a bad ID. No ID is given twice, or is one that the file has. */
sct_recovered *sct_recover_ids(sct_arena *arena, sct_doc *doc, sct_earlier *earlier);

#endif
