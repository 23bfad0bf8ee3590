#include "results.h"

#include "output.h"

#include <string.h>

uint64_t diff_flags(const invocation *call) {
    bool is_for_people = !option_is(call, "format", "json") && !has_option(call, "stat");
    return (has_option(call, "all") ? SCT_DIFF_ALL : 0) | (is_for_people ? SCT_DIFF_BRIEF : 0);
}

static bool same_file(const sct_change *a, const sct_change *b) {
    return a && strcmp(a->file, b->file) == 0;
}

bool is_added_or_removed(const sct_change *change) {
    return change->kind <= SCT_REMOVED && !*change->component && !*change->field;
}

static bool same_entity(const sct_change *a, const sct_change *b) {
    return same_file(a, b) && strcmp(a->id, b->id) == 0 && strcmp(a->name, b->name) == 0;
}

bool starts_heading(const sct_change *last, const sct_change *change) {
    if (is_added_or_removed(change) || !*change->name) return is_added_or_removed(change);
    if (!last || !same_entity(last, change) || strcmp(last->part, change->part) != 0 ||
        strcmp(last->part_id, change->part_id) != 0)
        return true;
    return is_added_or_removed(last) && last->kind == SCT_REMOVED; /* its ID may be reused */
}

static void print_sign(FILE *out, const char *indent, sct_change_kind kind) {
    fputs(indent, out);
    set_colour(out, kind == SCT_ADDED ? GREEN : kind == SCT_REMOVED ? RED : YELLOW);
    fputs(kind == SCT_ADDED ? "+ " : kind == SCT_REMOVED ? "- " : "~ ", out);
    set_colour(out, PLAIN);
}

static void print_value(FILE *out, const char *value, colour wanted) {
    set_colour(out, wanted);
    print_text(out, *value ? value : "\"\"");
    set_colour(out, PLAIN);
}

static void end_line(FILE *out, const sct_change *change) {
    static const char *const origins[] = { "", "  (ours)", "  (theirs)", "  (both)" };
    set_colour(out, FAINT);
    fprintf(out, "%s%s", origins[change->origin % 4], change->is_noise ? "  (noise)" : "");
    set_colour(out, PLAIN);
    fputc('\n', out);
}

static void put_words(FILE *out, const char *text, colour wanted) {
    if (wanted == PLAIN)
        print_text(out, text);
    else
        print_value(out, text, wanted);
}

void word_detail(FILE *out, const sct_change *change, text_writer *put) {
    static const char *const words[] = {
        [SCT_RENAMED] = "renamed", [SCT_MOVED] = "moved", [SCT_ID_CHANGED] = "ID changed"
    };
    put(out, change->component, PLAIN);
    if (*change->component && *change->field && *change->field != '[') put(out, ".", PLAIN);
    put(out, change->field, PLAIN);
    if (change->kind >= SCT_RENAMED)
        put(out, change->kind == SCT_REORDERED ? ": reordered" : words[change->kind], PLAIN);
    bool has_values = change->before || change->after;
    if ((has_values || change->summary) &&
        (*change->component || *change->field || change->kind >= SCT_RENAMED))
        put(out, ": ", PLAIN);
    if (change->before) put(out, *change->before ? change->before : "\"\"", RED);
    if (change->before && change->after) put(out, " -> ", PLAIN);
    if (change->after) put(out, *change->after ? change->after : "\"\"", GREEN);
    if (change->summary && has_values) put(out, "; ", PLAIN);
    if (change->summary) put(out, change->summary, PLAIN);
}

void word_heading(FILE *out, const sct_change *change, text_writer *put) {
    put(out, *change->part ? change->part : *change->name ? change->name : "(the whole file)", PLAIN);
    if (!is_added_or_removed(change) || !change->summary) return;
    put(out, ": ", PLAIN);
    put(out, change->summary, FAINT);
}

static void print_detail(FILE *out, const sct_change *change) {
    print_sign(out, *change->name ? "      " : "  ", change->kind);
    word_detail(out, change, put_words);
    end_line(out, change);
}

static void print_heading(FILE *out, const sct_change *change) {
    print_sign(out, "  ", is_added_or_removed(change) ? change->kind : SCT_CHANGED);
    word_heading(out, change, put_words);
    if (is_added_or_removed(change))
        end_line(out, change);
    else
        fputc('\n', out);
}

void print_changes(FILE *out, const sct_changes *changes, bool with_files) {
    const sct_change *change, *last = NULL;
    for (size_t i = 0; (change = sct_changes_at(changes, i)); last = change, i++) {
        if (with_files && !same_file(last, change)) {
            print_value(out, change->file, BOLD);
            fputc('\n', out);
        }
        if (starts_heading(last, change)) print_heading(out, change);
        if (!is_added_or_removed(change)) print_detail(out, change);
    }
}

static bool change_same_levels(const sct_asset_change *a, const sct_asset_change *b) {
    bool same = a->level_count == b->level_count;
    for (size_t i = 0; same && i < a->level_count; i++) same = strcmp(a->levels[i], b->levels[i]) == 0;
    return same;
}

static size_t next_with_same_levels(const sct_changes *changes, const sct_asset_change *asset, size_t from) {
    const sct_asset_change *other;
    while ((other = sct_changes_asset(changes, from)) && !change_same_levels(asset, other)) from++;
    return from;
}

void print_asset_changes(FILE *out, const sct_changes *changes, size_t most_levels) {
    const sct_asset_change *asset, *same;
    for (size_t i = 0; (asset = sct_changes_asset(changes, i)); i++) {
        if (next_with_same_levels(changes, asset, 0) < i) continue;
        size_t files = 0;
        for (size_t at = i; (same = sct_changes_asset(changes, at));
             at = next_with_same_levels(changes, asset, at + 1), files++) {
            print_value(out, same->file, BOLD);
            fputs(same->kind == SCT_REMOVED ? " (removed)\n" : "\n", out);
        }
        fprintf(out, "  change%s %zu level%s:\n", files == 1 ? "s" : "", asset->level_count,
                plural(asset->level_count));
        for (size_t level = 0; level < asset->level_count && level < most_levels; level++) {
            fputs("      ", out);
            print_text(out, asset->levels[level]);
            fputc('\n', out);
        }
        if (asset->level_count > most_levels)
            fprintf(out, "      and %zu more\n", asset->level_count - most_levels);
    }
}

void write_asset_changes(sct_json *json, const sct_changes *changes) {
    const sct_asset_change *asset;
    sct_json_begin_array(json, "levels_changed_by");
    for (size_t i = 0; (asset = sct_changes_asset(changes, i)); i++) {
        sct_json_begin_object(json, NULL);
        sct_json_string(json, "kind", sct_change_kind_name(asset->kind));
        sct_json_string(json, "file", asset->file);
        sct_json_begin_array(json, "levels");
        for (size_t level = 0; level < asset->level_count; level++)
            sct_json_string(json, NULL, asset->levels[level]);
        sct_json_end_array(json);
        sct_json_end_object(json);
    }
    sct_json_end_array(json);
}

void write_changes(sct_json *json, const sct_changes *changes) {
    static const char *const origins[] = { NULL, "ours", "theirs", "both" };
    const sct_change *change;
    sct_json_begin_array(json, "changes");
    for (size_t i = 0; (change = sct_changes_at(changes, i)); i++) {
        sct_json_begin_object(json, NULL);
        sct_json_string(json, "kind", sct_change_kind_name(change->kind));
        sct_json_string(json, "file", change->file);
        sct_json_string(json, "id", change->id);
        sct_json_string(json, "name", change->name);
        sct_json_string(json, "component", change->component);
        sct_json_string(json, "field", change->field);
        sct_json_string(json, "old", change->before);
        sct_json_string(json, "new", change->after);
        if (*change->part) sct_json_string(json, "part", change->part);
        if (*change->part) sct_json_string(json, "part_id", change->part_id);
        if (change->summary) sct_json_string(json, "summary", change->summary);
        if (change->is_noise) sct_json_bool(json, "noise", true);
        if (change->origin % 4) sct_json_string(json, "from", origins[change->origin % 4]);
        sct_json_end_object(json);
    }
    sct_json_end_array(json);
}

file_changes count_file_changes(const sct_changes *changes, size_t start) {
    const sct_change *first = sct_changes_at(changes, start), *change, *last = NULL;
    file_changes file = { .end = start, .is_whole = is_added_or_removed(first) && !*first->name };
    for (; same_file(change = sct_changes_at(changes, file.end), first); last = change, file.end++) {
        if (change->is_detail) continue;
        size_t covered = 0;
        for (size_t kind = 0; kind <= SCT_CHANGED; kind++) {
            file.counts[kind] += change->covered[kind];
            covered += change->covered[kind];
        }
        if (covered && !*change->name) continue; /* it is only their summary */
        bool is_whole = is_added_or_removed(change) && !*change->part;
        if (is_whole || !same_entity(last, change)) file.counts[is_whole ? change->kind : SCT_CHANGED]++;
    }
    return file;
}

void print_change_counts(FILE *out, const sct_changes *changes) {
    const sct_change *first;
    for (file_changes file = { 0 }; (first = sct_changes_at(changes, file.end));) {
        file = count_file_changes(changes, file.end);
        print_text(out, first->file);
        if (file.is_whole)
            fprintf(out, ": file %s\n", sct_change_kind_name(first->kind));
        else
            fprintf(out, ": %zu added, %zu removed, %zu changed\n", file.counts[SCT_ADDED],
                    file.counts[SCT_REMOVED], file.counts[SCT_CHANGED]);
    }
}

static void print_subjects(FILE *out, const char *name, const char *field) {
    if (print_text(out, name)) fputs(": ", out);
    if (print_text(out, field)) fputs(": ", out);
}

void print_conflict(FILE *out, const char *file, const sct_conflict *conflict, size_t number) {
    bool resolved = conflict->choice != SCT_UNDECIDED;
    if (number) fprintf(out, "%zu. ", number);
    print_value(out, file, BOLD);
    fputs(": ", out);
    print_value(out, resolved ? "warning: " : "error: ", resolved ? YELLOW : RED);
    print_subjects(out, conflict->name, conflict->field);
    print_text(out, conflict->reason);
    if (resolved)
        fprintf(out, "; took %s",
                conflict->choice == SCT_TAKE_VALUE ? "the given value" : sct_choice_name(conflict->choice));
    fputs(" [conflict]\n", out);
    const char *const labels[] = { "base:  ", "ours:  ", "theirs:" }, *const values[] = { conflict->base,
                                                                                          conflict->ours,
                                                                                          conflict->theirs };
    for (size_t i = 0; i < 3 && (conflict->base || conflict->ours || conflict->theirs); i++) {
        fprintf(out, "    %s ", labels[i]);
        print_value(out, values[i] ? values[i] : "(none)", values[i] ? PLAIN : FAINT);
        fputc('\n', out);
    }
}

void write_conflict(sct_json *json, const sct_conflict *conflict) {
    sct_json_string(json, "id", conflict->id);
    sct_json_string(json, "name", conflict->name);
    sct_json_string(json, "field", conflict->field);
    sct_json_string(json, "reason", conflict->reason);
    sct_json_string(json, "base", conflict->base);
    sct_json_string(json, "ours", conflict->ours);
    sct_json_string(json, "theirs", conflict->theirs);
    sct_json_string(json, "took", sct_choice_name(conflict->choice));
    sct_json_begin_array(json, "choices");
    for (sct_choice choice = SCT_TAKE_OURS; sct_choice_name(choice); choice++)
        if (conflict->choices & 1U << choice) sct_json_string(json, NULL, sct_choice_name(choice));
    sct_json_end_array(json);
}

void write_conflicts(sct_json *json, const sct_merged *merged) {
    const sct_conflict *conflict;
    sct_json_begin_array(json, "conflicts");
    for (size_t i = 0; (conflict = sct_merged_conflict(merged, i)); i++) {
        sct_json_begin_object(json, NULL);
        write_conflict(json, conflict);
        sct_json_end_object(json);
    }
    sct_json_end_array(json);
}

void print_settled(FILE *out, const sct_settled *settled) {
    print_value(out, settled->file, BOLD);
    fputs(": ", out);
    print_value(out, "note: ", FAINT);
    print_subjects(out, settled->name, settled->field);
    print_text(out, settled->reason);
    fputs(" [settled]\n", out);
}

void write_settled(sct_json *json, const sct_settled *settled) {
    sct_json_begin_object(json, NULL);
    sct_json_string(json, "file", settled->file);
    sct_json_string(json, "id", settled->id);
    sct_json_string(json, "name", settled->name);
    sct_json_string(json, "field", settled->field);
    sct_json_string(json, "reason", settled->reason);
    sct_json_end_object(json);
}

static const char *const step_kinds[] = { "move", "edit", "record" };

static void print_rework_as_json(const sct_rework *rework) {
    const sct_step *step;
    sct_json json = begin_json_list("steps");
    for (size_t i = 0; (step = sct_rework_step(rework, i)); i++) {
        sct_json_begin_object(&json, NULL);
        sct_json_string(&json, "kind", step_kinds[step->kind]);
        sct_json_string(&json, "file", step->file);
        sct_json_uint(&json, "line", step->line);
        sct_json_string(&json, step->kind == SCT_STEP_RECORD ? "path" : "old", step->before);
        sct_json_string(&json, step->kind == SCT_STEP_RECORD ? "id" : "new", step->after);
        sct_json_end_object(&json);
    }
    sct_json_end_array(&json);
    sct_json_uint(&json, "left", sct_rework_left_count(rework));
    sct_json_end_object(&json);
}

static void print_rework(const sct_rework *rework, bool dry_run, bool only_edits) {
    size_t counts[COUNT(step_kinds)] = { 0 };
    const sct_step *step;
    for (size_t i = 0; (step = sct_rework_step(rework, i)); i++) {
        counts[step->kind]++;
        if (step->kind != SCT_STEP_MOVE) {
            print_text(stdout, step->file);
            if (step->line) printf(":%u", (unsigned)step->line);
            fputs(": ", stdout);
        }
        print_text(stdout, step->before);
        fputs(step->kind == SCT_STEP_RECORD ? " keeps the ID " : " -> ", stdout);
        print_text(stdout, step->after);
        putchar('\n');
    }
    size_t edits = counts[SCT_STEP_EDIT], records = counts[SCT_STEP_RECORD];
    if (only_edits) {
        printf("%zu change%s%s\n", edits, plural(edits), dry_run ? "; not written" : "");
        return;
    }
    if (counts[SCT_STEP_MOVE]) printf("%zu moved, ", counts[SCT_STEP_MOVE]);
    printf("%zu reference%s changed, %zu ID%s recorded%s\n", edits, plural(edits), records, plural(records),
           dry_run ? "; not written" : "");
}

static int report_steps(const invocation *call, sct_rework *rework, bool only_edits) {
    fflush(stderr);
    if (option_is(call, "format", "json"))
        print_rework_as_json(rework);
    else if (!has_option(call, "quiet"))
        print_rework(rework, has_option(call, "dry-run"), only_edits);
    bool is_complete = only_edits ? sct_rework_step(rework, 0) != NULL : sct_rework_left_count(rework) == 0;
    sct_rework_free(rework);
    return is_complete ? EXIT_OK : EXIT_FOUND;
}

int report_rework(const invocation *call, sct_rework *rework) {
    return report_steps(call, rework, false);
}

int report_edits(const invocation *call, sct_rework *rework) {
    return report_steps(call, rework, true);
}

static void print_setup_as_json(const sct_setup *steps) {
    const sct_setup_step *step;
    sct_json json = begin_json_list("steps");
    for (size_t i = 0; (step = sct_setup_step_at(steps, i)); i++) {
        sct_json_begin_object(&json, NULL);
        sct_json_string(&json, "severity", sct_severity_name(step->severity));
        sct_json_string(&json, "file", step->file);
        sct_json_string(&json, "message", step->message);
        sct_json_string(&json, "lines", step->lines);
        sct_json_end_object(&json);
    }
    end_json_list(&json);
}

/* Messages are printed as shell comments, so that `init --global` can be piped into a shell. */
static void print_setup_step(const sct_setup_step *step) {
    FILE *out = step->severity == SCT_INFO ? stdout : stderr;
    fflush(out == stdout ? stderr : stdout);
    if (step->severity == SCT_INFO) {
        if (*step->lines) fputs("# ", out);
        if (print_text(out, step->file)) fputs(": ", out);
        print_text(out, step->message);
        fputc('\n', out);
    } else {
        const char *hint = step->severity == SCT_ERROR && *step->lines ? "run `scenetool init`" : NULL;
        print_finding(out, &(sct_finding){ .severity = step->severity,
                                           .file = step->file,
                                           .message = step->message,
                                           .hint = hint });
    }
    fflush(out);
    if (step->severity != SCT_ERROR) print_file_text(stdout, (sct_str){ step->lines, strlen(step->lines) });
}

int report_setup(const invocation *call, sct_setup *steps) {
    bool json = option_is(call, "format", "json"), has_errors = false;
    const sct_setup_step *step;
    for (size_t i = 0; (step = sct_setup_step_at(steps, i)); i++) {
        has_errors |= step->severity == SCT_ERROR;
        if (!json && (step->severity == SCT_ERROR || call->log.min_severity < SCT_ERROR))
            print_setup_step(step);
    }
    if (json) print_setup_as_json(steps);
    sct_setup_free(steps);
    return has_errors ? EXIT_FOUND : EXIT_OK;
}
