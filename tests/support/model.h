/* A scene as plain arrays, which can be written in each engine's format and read back through the public API.
 * Tests work out on it what a merge must give, apart from the merger. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "base/str.h"

enum { MODEL_SIZE = 24, MODEL_ROOT = 0 };

typedef enum model_field {
    MODEL_NAME,
    MODEL_PARENT,
    MODEL_POSITION,
    MODEL_SPEED,
    MODEL_TEXTURE,
    MODEL_FRIEND,
    MODEL_FIELDS
} model_field;

/* An entity's index is its identity. A speed, texture or friend of 0 is none. */
typedef struct model {
    bool present[MODEL_SIZE];
    int fields[MODEL_SIZE][MODEL_FIELDS];
} model;

typedef enum model_engine { MODEL_HAZEL, MODEL_UNITY, MODEL_GODOT, MODEL_ENGINES } model_engine;

/* `save` picks what differs from one save to the next: order, float noise, the numbers of resources, line
 * ends. */
sct_str model_write(sct_arena *arena, const model *scene, model_engine engine, uint64_t save);

/* Fails the test unless the text can be read. */
model model_read(sct_str text, model_engine engine);

#endif
