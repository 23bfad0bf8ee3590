/* Changing several files so that all change or none does. scenetool-files(5) has the journal's format. */
#ifndef SCT_BASE_TRANSACTION_H
#define SCT_BASE_TRANSACTION_H

#include "base/file.h"

/* The folder at a project's root in which scenetool keeps its own files. */
#define SCT_STATE_FOLDER ".scenetool"

typedef struct sct_file_change {
    const char *path;
    sct_str before; /* what the file must still contain; a NULL ptr if it must not exist */
    sct_str after;  /* a NULL ptr deletes the file */
    sct_str delta;  /* if not empty, it makes the old text from `after`, and `before` is empty */
} sct_file_change;
typedef SCT_VEC(sct_file_change) sct_file_changes;

/* Replaces `before` with a delta, so that a very large change set holds each file only once. */
void sct_file_change_shrink(sct_arena *arena, sct_file_change *change);

/* The old text, whether or not the change has been shrunk. */
sct_str sct_file_change_before(sct_arena *arena, const sct_file_change *change);

/* A file or folder within the root, and an unused path within it. */
typedef struct sct_file_move {
    const char *from, *to;
} sct_file_move;
typedef SCT_VEC(sct_file_move) sct_file_moves;

/* The changes come first, and name files by their old paths. */
typedef struct sct_transaction {
    sct_strs roots; /* of the files' projects: at least one, and with moves only the first counts */
    sct_file_changes changes;
    sct_file_moves moves;
} sct_transaction;

sct_status sct_transaction_commit(sct_arena *arena, const sct_transaction *given, sct_error *err);

/* Finishes or rolls back an interrupted change in the project at `root`, if there is one. Returns
 * SCT_ERR_CHANGED if that moves, creates or deletes a file, since the caller's listings are then out of
 * date. */
sct_status sct_transaction_recover(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err);

/* Makes the state folder, which ignores itself in git, and returns its path. */
sct_status sct_state_folder_make(sct_str *out, sct_arena *arena, sct_str root, sct_error *err);

/* The journal, which transaction.c writes and recovery.c reads. */

#define SCT_JOURNAL_PLANNED SCT_STATE_FOLDER "/planned"
#define SCT_JOURNAL_PENDING SCT_STATE_FOLDER "/pending"
#define SCT_JOURNAL_HEADER "scenetool pending 3\n"
#define SCT_JOURNAL_DELETE "delete"
#define SCT_JOURNAL_MOVE "move"
#define SCT_JOURNAL_FOLDER "folder"

/* Paths have their links resolved. */
typedef struct sct_journal_entry {
    sct_str path;
    sct_str action;  /* one of the three words above, or the name of the file's temp file */
    sct_str before;  /* the stamp of the old content; for a move, the old path */
    sct_str after;   /* the stamp of the new content, or of the file that moves; empty if unknown */
    sct_str excerpt; /* part of the new content, by which to recognise it after an edit */
} sct_journal_entry;

#define SCT_STAMP_ABSENT "absent"

/* A stamp identifies a file's content, or the file itself. */
sct_str sct_content_stamp(sct_arena *arena, sct_str content);
sct_str sct_file_stamp(sct_arena *arena, const char *path);

/* Where an entry's old content is kept. It is named like a temp file, so it is cleaned up like one. */
sct_str sct_journal_backup(sct_arena *arena, sct_str root, size_t index);

/* Whether a transaction is running in `root`, or was interrupted there. */
bool sct_has_journal(sct_arena *arena, sct_str root);

/* sct_transaction_recover, for a caller that holds the lock of `root`, which is a real path. */
sct_status sct_recover_locked(sct_arena *arena, sct_str root, const sct_log *log, sct_error *err);

#endif
