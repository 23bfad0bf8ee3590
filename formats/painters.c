/* How each format is drawn. This file, like every draw/ folder, is part of the drawing module. */
#include "hazel/draw/draw.h"

const sct_painter sct_painters[] = {
    { &sct_format_hazel, sct_hazel_paint },
    { NULL, NULL },
};
