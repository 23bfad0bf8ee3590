/* A diff as Markdown, for a comment on a pull request or the summary of a job. */
#ifndef CMD_MARKDOWN_H
#define CMD_MARKDOWN_H

#include <scenetool/diff.h>

#include <stdio.h>

/* Prints less than GitHub's limit for a comment, and says what it has left out. */
void print_markdown(FILE *out, const sct_changes *changes, bool with_details);

#endif
