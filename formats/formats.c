/* The engines. Those whose files have a mark of their own come before the one that is told by its shape. */
#include "godot/godot.h"
#include "hazel/hazel.h"
#include "unity/unity.h"

const sct_format *const sct_formats[] = { &sct_format_unity, &sct_format_godot, &sct_format_hazel, NULL };
