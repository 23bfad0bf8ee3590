/* Filling in an sct_error, reading a caller's options, and writing to a caller's log. */
#ifndef SCT_BASE_ERROR_H
#define SCT_BASE_ERROR_H

#include <scenetool/base.h>

#if defined(__MINGW32__) && !defined(__clang__) /* where `printf` means the one from before C99 */
#define SCT_PRINTF(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#elif defined(__GNUC__)
#define SCT_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define SCT_PRINTF(format_index, first)
#endif

/* Returns from the calling function unless `call` succeeds. */
#define SCT_TRY(call)                                                                                        \
    do {                                                                                                     \
        sct_status tried = (call);                                                                           \
        if (tried != SCT_OK) return tried;                                                                   \
    } while (0)

/* `err` and `file` may be NULL. */
void sct_error_set(sct_error *err, const char *file, const char *format, ...) SCT_PRINTF(3, 4);

/* Sets the error and yields `status`. */
#define sct_fail(err, status, file, ...) (sct_error_set(err, file, __VA_ARGS__), (status))

/* Copies a caller's options, which may be NULL or of an earlier release, over zeroes. */
sct_status sct_opts_read(void *out, size_t size, const void *opts, sct_error *err);

/* `log` may be NULL, and so may any of the finding's strings. */
void sct_log_finding(const sct_log *log, const sct_finding *finding);

/* Logs a message about a whole file, or about none if `file` is NULL. */
void sct_log_note(const sct_log *log, sct_severity severity, const char *file, const char *format, ...)
    SCT_PRINTF(4, 5);

#endif
