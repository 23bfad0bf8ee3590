#ifndef SCT_BASE_BASE64_H
#define SCT_BASE_BASE64_H

#include "base/str.h"

/* Both append. Decoding stops, and returns false, at a character that is no digit. */
bool sct_base64_decode(sct_buf *bytes, sct_str text);
void sct_base64_encode(sct_buf *out, sct_str bytes);

#endif
