/* Unity's steps around a merge. */
#ifndef SCT_UNITY_MERGE_MERGE_H
#define SCT_UNITY_MERGE_MERGE_H

#include "engine/merge.h"
#include "unity/unity.h"

/* ids.c: gives a stripped object one fileID in all versions, and renumbers new objects that collide. */
void sct_unity_normalize_ids(sct_versions *versions);

/* The editor swaps Transform and RectTransform under one fileID. The other versions get the same class. */
void sct_unity_normalize_transforms(sct_versions *versions);

/* tiles.c: gives a changed tilemap the same tables in every version, and recounts their uses afterwards. */
void sct_unity_normalize_tiles(sct_versions *versions);
void sct_unity_count_tiles(sct_edits *edits, const sct_versions *versions, sct_doc *result);
sct_str sct_unity_cell_key(sct_arena *arena, const sct_node *tile);

/* validate.c */
void sct_unity_find_merge_problems(sct_versions *versions, sct_doc *doc);

/* order.c: m_RootOrder and m_Roots, and the order in which the editor writes documents. */
sct_reorderings sct_unity_find_reordered_roots(sct_arena *arena, sct_doc *before, sct_doc *after,
                                               const uint32_t *old_indexes);
void sct_unity_list_new_roots(sct_edits *edits, const sct_versions *versions, sct_doc *result);
void sct_unity_renumber_siblings(sct_edits *edits, const sct_versions *versions, sct_doc *result);
sct_doc *sct_unity_sort_documents(const sct_versions *versions, sct_doc *result);

/* words.c */
extern const sct_word_rules sct_unity_words;

/* generated.c */
extern const sct_generated_rule sct_unity_generated[];
extern const sct_resave_rules sct_unity_resave;

/* Conditions for sct_fields_match. */
#define SCT_UNITY_SCRIPT "m_Script.guid="
#define SCT_UNITY_FISH_NET_OBJECT SCT_UNITY_SCRIPT "26b716c41e9b56b4baafaf13a523ba2e"
#define SCT_UNITY_ADDRESSABLES SCT_UNITY_SCRIPT "468a46d0ae32c3544b7d98094e6448a9"

#endif
