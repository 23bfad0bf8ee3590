/* What the two steps of reading share. */
#ifndef SCT_SCENE_SURVEY_H
#define SCT_SCENE_SURVEY_H

#include "scene/doc.h"

/* Fills in `by_key` and the twins, once the objects are all there. */
void sct_doc_index_objects(sct_doc *doc);

#endif
