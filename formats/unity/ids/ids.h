/* Unity's part in `fix`. */
#ifndef SCT_UNITY_IDS_IDS_H
#define SCT_UNITY_IDS_IDS_H

#include "engine/ids.h"
#include "unity/unity.h"

/* guid.c */
extern const sct_asset_id_rules sct_unity_asset_id_rules;

/* relink.c */
sct_status sct_unity_repair(const sct_repairer *repairer, sct_error *err);
bool sct_unity_needs_no_repair(sct_doc *doc, bool is_changed);

/* Adds an item, which may have several lines, to a list: after `previous`, or first if that is NULL. */
void sct_unity_insert_item(sct_edits *edits, const sct_doc *doc, const sct_node *list,
                           const sct_node *previous, sct_str item);

/* save_id.c */
bool sct_unity_set_save_id(sct_edits *edits, const sct_save_id *id, sct_save_value value);
void sct_unity_replace_scalar(sct_edits *edits, const sct_doc *doc, sct_span span, sct_str text);

#endif
