/* For the few names and rules that differ by system. Use it in a plain condition, so that both sides compile.
 */
#ifndef SCT_BASE_OS_KIND_H
#define SCT_BASE_OS_KIND_H

#ifdef _WIN32
#define SCT_ON_WINDOWS 1
#else
#define SCT_ON_WINDOWS 0
#endif

#endif
