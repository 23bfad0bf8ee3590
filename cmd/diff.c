#include "support/command.h"
#include "support/drawing.h"
#include "support/markdown.h"
#include "support/os.h"
#include "support/output.h"
#include "support/results.h"

#include <stdlib.h>
#include <string.h>

static bool is_file(const char *path) {
    return path_exists(path) && !is_folder(path);
}

/* Two operands are files if either is one; with `--`, what comes before it is always a revision. */
static bool names_two_files(const invocation *call) {
    return call->operand_count == 2 && call->before_dashes == SCT_NO_INDEX &&
           (is_file(call->operands[0]) || is_file(call->operands[1]));
}

static size_t count_revisions(const invocation *call) {
    if (call->before_dashes != SCT_NO_INDEX) return call->before_dashes;
    size_t count = 0;
    while (count < call->operand_count && !path_exists(call->operands[count])) count++;
    return count;
}

typedef struct sides {
    const char *before, *after;
    char start[1024];
    bool are_files;
    const char *const *paths;
    size_t path_count;
} sides;

/* As in git, `A..B` is A and B, and `A...B` is what B has changed since their merge base. */
static void read_range(sides *s) {
    const char *dots = strstr(s->before, "..");
    if (!dots || strstr(s->before, "../") || strstr(s->before, "^{/")) return;
    bool from_merge_base = dots[2] == '.';
    s->after = dots[2 + from_merge_base] ? dots + 2 + from_merge_base : "HEAD";
    if (from_merge_base) return;
    snprintf(s->start, sizeof s->start, "%.*s", (int)(dots - s->before), s->before);
    s->before = *s->start ? s->start : "HEAD";
}

enum { MOST_LEVELS = 10 };

static int report(const invocation *call, sct_changes *changes) {
    if (option_is(call, "format", "json")) {
        sct_json json = begin_json(stdout);
        write_changes(&json, changes);
        if (sct_changes_asset(changes, 0)) write_asset_changes(&json, changes);
        sct_json_end_object(&json);
    } else if (option_is(call, "format", "markdown")) {
        print_markdown(stdout, changes, !has_option(call, "stat"));
    } else if (has_option(call, "stat")) {
        print_change_counts(stdout, changes);
    } else {
        print_changes(stdout, changes, true);
        print_asset_changes(stdout, changes, has_option(call, "all") ? SIZE_MAX : MOST_LEVELS);
    }
    bool differ = sct_changes_at(changes, 0) || sct_changes_asset(changes, 0);
    sct_changes_free(changes);
    return differ ? EXIT_FOUND : EXIT_OK;
}

static int print_patch(const invocation *call) {
    sct_patch *patch;
    sct_error err;
    if (sct_patch_make(&patch, call->operands, call->operand_count, NULL, &err) != SCT_OK)
        return print_error(&err);
    print_file_text(stdout, sct_patch_text(patch));
    sct_patch_free(patch);
    return EXIT_OK;
}

/* Git passes an external diff driver the path, then each side's file, hash and mode, then any new path; for
 * an unmerged file, only the path. It stops if the driver does not exit 0. */
static int run_for_git(const invocation *call, sct_diff_opts opts) {
    const char *const *operands = call->operands;
    sct_changes *changes;
    sct_error err;
    if (call->operand_count != 1 && call->operand_count != 7 && call->operand_count != 9)
        return usage_error(call,
                           "--git needs the 1, 7 or 9 arguments that git passes to an external diff driver");
    if (!is_terminal(stdout) && !writes_to_git_pager() && !has_option(call, "format") &&
        !has_option(call, "stat"))
        return print_patch(call);
    opts.path = operands[call->operand_count == 9 ? 7 : 0];
    if (call->operand_count == 1)
        print_finding(stdout, &(sct_finding){ .severity = SCT_INFO,
                                              .file = opts.path,
                                              .message = "unmerged; see `scenetool resolve`" });
    else if (sct_diff(&changes, (sct_input){ .path = operands[1] }, (sct_input){ .path = operands[4] }, &opts,
                      &err) == SCT_OK)
        report(call, changes);
    else
        print_finding(stdout, &(sct_finding){ .severity = SCT_WARNING,
                                              .file = opts.path,
                                              .message = err.text,
                                              .hint = "`git diff --no-ext-diff` compares it by lines" });
    return EXIT_OK;
}

/* Git may put a colour code before the first word. */
static bool starts_with(const char *line, size_t length, const char *word) {
    const char *colour_end = length && *line == '\033' ? memchr(line, 'm', length) : NULL;
    size_t skipped = colour_end ? (size_t)(colour_end + 1 - line) : 0;
    return length - skipped >= strlen(word) && memcmp(line + skipped, word, strlen(word)) == 0;
}

/* One file's part of a patch. */
typedef struct file_patch {
    char *text;
    size_t length, capacity;
    size_t header_length; /* up to the names of the two sides; 0 until those come */
} file_patch;

/* What cannot be compared by entity is shown as git wrote it. */
static void print_file_patch(const char *text, size_t length, size_t header_length,
                             const sct_diff_opts *opts) {
    sct_changes *changes = NULL;
    if (header_length) (void)sct_diff_patch(&changes, (sct_str){ text, length }, opts, NULL);
    fwrite(text, 1, changes ? header_length : length, stdout);
    if (changes) {
        allow_colour(stdout, *text == '\033');
        print_changes(stdout, changes, false);
        if (!sct_changes_at(changes, 0)) puts("  (only save noise)");
    }
    sct_changes_free(changes);
    fflush(stdout);
}

/* Returns false if memory ran out. */
static bool add_input_line(file_patch *p) {
    for (int c = 0; c != '\n' && (c = getchar()) != EOF; p->text[p->length++] = (char)c) {
        if (p->length < p->capacity) continue;
        char *grown = realloc(p->text, p->capacity = 2 * p->capacity + BUFSIZ);
        if (!grown) return false;
        p->text = grown;
    }
    return true;
}

static int run_for_pager(const sct_diff_opts *opts) {
    file_patch p = { 0 };
    bool has_memory = true;
    for (size_t start = 0; (has_memory = add_input_line(&p)) && p.length > start; start = p.length) {
        size_t length = p.length - start;
        if (!p.header_length && starts_with(p.text + start, length, "--- ")) p.header_length = start;
        if (!starts_with(p.text + start, length, "diff --")) continue;
        print_file_patch(p.text, start, p.header_length, opts);
        memmove(p.text, p.text + start, length);
        p = (file_patch){ p.text, length, p.capacity, 0 };
    }
    if (has_memory && p.length) print_file_patch(p.text, p.length, p.header_length, opts);
    free(p.text);
    return has_memory ? EXIT_OK : print_out_of_memory();
}

static const sct_listed *newest_entry(const sct_pack_change *change) {
    return change->after ? change->after : change->before;
}

static const char *pack_change_name(const sct_pack_change *change) {
    if (!change->after) return "removed";
    if (!change->before) return "added";
    return change->changed & SCT_PACK_CHANGED_PATH && !(change->changed & SCT_PACK_CHANGED_CONTENT)
               ? "moved"
               : "changed";
}

static void print_pack_changes_as_json(const sct_pack *pack, const sct_pack_changes *changes) {
    const sct_pack_change *change;
    sct_json json = begin_json_list("assets");
    for (size_t i = 0; (change = sct_pack_changes_at(changes, i)); i++) {
        sct_json_begin_object(&json, NULL);
        const sct_listed *row = newest_entry(change);
        sct_json_string(&json, "change", pack_change_name(change));
        sct_json_string(&json, "id", sct_pack_spell_id(pack, row->entry.id).text);
        sct_json_string(&json, "path", row->path);
        sct_json_uint(&json, "size", row->entry.size);
        if (change->before && change->after) {
            sct_json_string(&json, "old_path", change->before->path);
            sct_json_uint(&json, "old_size", change->before->entry.size);
        }
        sct_json_end_object(&json);
    }
    end_json_list(&json);
}

static void print_pack_change(const sct_pack *pack, const sct_pack_change *change) {
    const sct_listed *row = newest_entry(change);
    sct_asset_id_text id = sct_pack_spell_id(pack, row->entry.id);
    const char *name = *row->path ? row->path : id.text;
    const sct_listed *before = change->before;
    set_colour(stdout, !change->after ? RED : before ? YELLOW : GREEN);
    printf("%-8s", pack_change_name(change));
    set_colour(stdout, PLAIN);
    if (before && change->changed & SCT_PACK_CHANGED_PATH) {
        print_text(stdout, before->path);
        fputs(" -> ", stdout);
    }
    print_text(stdout, name);
    if (before && change->changed & SCT_PACK_CHANGED_CONTENT)
        printf(" (%s -> %s)", format_size(before->entry.size).text, format_size(row->entry.size).text);
    else if (change->changed & SCT_PACK_CHANGED_LINKS)
        fputs(" (its dependencies)", stdout);
    else if (change->changed == SCT_PACK_CHANGED_ROLE)
        fputs(" (its type, or whether it is a root)", stdout);
    putchar('\n');
}

static int report_pack_changes(const invocation *call, const sct_pack *pack,
                               const sct_pack_changes *changes) {
    bool json = option_is(call, "format", "json"), only_counts = has_option(call, "stat");
    size_t count = 0, added = 0, removed = 0;
    for (const sct_pack_change *change; (change = sct_pack_changes_at(changes, count)); count++) {
        added += !change->before;
        removed += !change->after;
        if (!json && !only_counts) print_pack_change(pack, change);
    }
    if (json) print_pack_changes_as_json(pack, changes);
    if (!json && count)
        printf("%zu added, %zu removed, %zu changed or moved\n", added, removed, count - added - removed);
    return count ? EXIT_FOUND : EXIT_OK;
}

/* If NEW is a patch for OLD, OLD is compared with the two mounted together. */
static sct_status open_new_pack(sct_pack **out, const invocation *call, sct_error *err) {
    sct_status status = sct_pack_open(out, NULL, err);
    if (status == SCT_OK) status = sct_pack_mount_package(*out, call->operands[1], err);
    if (status != SCT_OK || !sct_pack_is_patch(*out)) return status;
    sct_pack *patched;
    if (open_packs(&patched, call, 2, NULL) != SCT_OK) return SCT_OK;
    sct_pack_close(*out);
    *out = patched;
    return SCT_OK;
}

static bool is_pack(const char *path) {
    return sct_is_pack(path) || sct_is_package(path);
}

static int diff_packs(const invocation *call) {
    if (has_option(call, "html"))
        return usage_error(call, "--html cannot be used with packs; it compares scenes");
    if (option_is(call, "format", "markdown"))
        return usage_error(call, "--format markdown cannot be used with packs; use text or json");
    sct_pack *before, *after = NULL;
    sct_pack_changes *changes = NULL;
    sct_error err;
    sct_status status = open_packs(&before, call, 1, &err);
    if (status == SCT_OK) status = open_new_pack(&after, call, &err);
    if (status == SCT_OK) status = sct_pack_diff(&changes, before, after, &err);
    int result = status == SCT_OK ? report_pack_changes(call, after, changes) : print_error(&err);
    sct_pack_changes_free(changes);
    sct_pack_close(before);
    sct_pack_close(after);
    return result;
}

static sct_status compare(sct_changes **out, const sides *s, const sct_diff_opts *opts, sct_error *err) {
    if (!s->are_files)
        return sct_diff_revisions(out, s->before, s->after, s->paths, s->path_count, opts, err);
    return sct_diff(out, (sct_input){ .path = s->before }, (sct_input){ .path = s->after }, opts, err);
}

/* The page is for people, whatever is printed beside it. */
static bool write_page(const invocation *call, const sct_changes *printed, const sides *s,
                       sct_diff_opts opts) {
    sct_changes *own = NULL;
    sct_error err;
    if (has_option(call, "html") && !(opts.flags & SCT_DIFF_BRIEF)) {
        opts.flags |= SCT_DIFF_BRIEF | SCT_DIFF_LEVELS;
        opts.log = NULL;
        if (compare(&own, s, &opts, &err) != SCT_OK) {
            print_error(&err);
            return false;
        }
    }
    bool written = write_review(call, own ? own : printed,
                                SCT_REVIEW_OPTS(.flags = s->are_files ? SCT_REVIEW_FILES : 0,
                                                .before = s->before, .after = s->after));
    sct_changes_free(own);
    return written;
}

static int run(const invocation *call) {
    sct_diff_opts opts = SCT_DIFF_OPTS(.log = &call->log, .flags = diff_flags(call));
    if (has_option(call, "for-pager")) return run_for_pager(&opts);
    if (has_option(call, "git")) return run_for_git(call, opts);
    const char *const *operands = call->operands;
    if (call->operand_count == 2 && (is_pack(operands[0]) || is_pack(operands[1]))) return diff_packs(call);
    bool of_files = names_two_files(call);
    size_t named = of_files ? 2 : count_revisions(call);
    if (named > 2) return usage_error(call, "diff takes at most two revisions; put paths after --");
    sides s = { .are_files = of_files,
                .before = named > 0 ? operands[0] : NULL,
                .after = named > 1 ? operands[1] : NULL };
    if (named == 1) read_range(&s);
    s.paths = operands + named, s.path_count = call->operand_count - named;
    if (!has_option(call, "stat")) opts.flags |= SCT_DIFF_LEVELS;
    sct_changes *changes;
    sct_error err;
    if (compare(&changes, &s, &opts, &err) != SCT_OK) return print_error(&err);
    bool written = write_page(call, changes, &s, opts);
    int found = report(call, changes);
    return written ? found : EXIT_FAILED;
}

const command diff_command = {
    .name = "diff",
    .operands = "OLD NEW\n[REV [REV]] [-- PATH...]",
    .summary = "show changes by entity, component and field",
    .details = "Compares two files, two packs, or two revisions of a project (by default, HEAD and the\n"
               "working tree). Save noise, which an editor changes just by saving, is left out. Exits 1\n"
               "if there is a change.\n",
    .example = "scenetool diff Old.hazel New.hazel\nscenetool diff main...HEAD -- Assets/Scenes",
    .options =
        (const option[]){
            { "stat", NULL, "only count the changed entities in each file", 0 },
            { "html", "FILE", "also write a page that shows each scene before and after", 0 },
            { "all", NULL, "show save noise too, and all that a summary stands for", 0 },
            { "for-pager", NULL, "filter git's patch from standard input, showing scenes by entity", 0 },
            { "git", NULL, "run as git's external diff driver; prints a patch when redirected", 0 },
            { "format", "text|json|markdown", "how to print the result; Markdown fits a pull-request comment",
              0 },
            { 0 },
        },
    .max_operands = ANY_NUMBER,
    .run = run,
};
