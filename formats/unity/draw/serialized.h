/* Unity's binary files, from Unity 5 on. An editor saves the layout of each class with its objects, so a
 * field can be found by its name. A value that the file lacks has no layout, and reads as empty or as 0. */
#ifndef SCT_UNITY_DRAW_SERIALIZED_H
#define SCT_UNITY_DRAW_SERIALIZED_H

#include "base/str.h"

typedef struct sct_unity_layout sct_unity_layout;

typedef struct sct_unity_value {
    const sct_unity_layout *layout;
    sct_str object; /* all the bytes of the object that it is in */
    size_t offset;
} sct_unity_value;

typedef struct sct_unity_binary_object {
    uint64_t id;
    sct_unity_value value;
} sct_unity_binary_object;

typedef struct sct_unity_binary {
    SCT_VEC(sct_unity_binary_object) objects;
    sct_strs guids; /* of the files that it refers to, which references count from 1 */
} sct_unity_binary;

/* False if the file is damaged or of another kind. The result points into `bytes`. */
bool sct_unity_binary_open(sct_unity_binary *out, sct_arena *arena, sct_str bytes);

sct_unity_value sct_unity_binary_find(const sct_unity_binary *file, uint64_t id);
sct_unity_value sct_unity_member(sct_unity_value value, const char *name);
sct_unity_value sct_unity_element(sct_unity_value array, size_t index);

/* The bytes of a value; for an array, those of its elements. */
sct_str sct_unity_value_bytes(sct_unity_value value);

#endif
