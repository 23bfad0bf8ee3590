/* MD5, for the formats that store one: from libmd, or from Windows itself. */
#ifndef SCT_BASE_OS_MD5_H
#define SCT_BASE_OS_MD5_H

#include "base/str.h"

enum { SCT_MD5_SIZE = 16 };
typedef struct sct_md5 sct_md5;

/* It lives as long as the arena. After each sct_md5_take it starts anew. */
sct_status sct_md5_open(sct_md5 **out, sct_arena *arena, sct_error *err);
void sct_md5_add(sct_md5 *md5, sct_str bytes);
void sct_md5_take(uint8_t digest[SCT_MD5_SIZE], sct_md5 *md5);

#endif
