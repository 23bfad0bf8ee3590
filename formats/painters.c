/* How each format is drawn. This file, like every draw/ folder, is part of the drawing module. */
#include "godot/draw/draw.h"
#include "hazel/draw/draw.h"
#include "unity/draw/draw.h"

const sct_painter sct_painters[] = {
    { &sct_format_hazel, sct_hazel_paint },
    { &sct_format_unity, sct_unity_paint },
    { &sct_format_godot, sct_godot_paint },
    { NULL, NULL },
};
