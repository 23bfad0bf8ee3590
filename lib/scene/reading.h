/* What the two steps of reading share. */
#ifndef SCT_SCENE_READING_H
#define SCT_SCENE_READING_H

#include "scene/format.h"

/* Makes the index of keys and finds the twins, once the objects are all there. */
void sct_doc_index_objects(sct_doc *doc);

/* How many of something the file may have, if there are `count` before `offset`. Room that is reserved and
 * not used costs next to nothing, unlike a large array that moves as it grows. */
size_t sct_doc_extrapolate(const sct_doc *doc, size_t count, uint32_t offset);

/* Finds the object of each reference. */
void sct_doc_resolve(const sct_doc *doc, sct_refs refs);

/* Surveys an object by copying from its like in `model`, if that has one. `*guess` is where it may be. */
bool sct_survey_copy(sct_survey *survey, const sct_doc *model, size_t *guess);

#endif
