#include "command.h"

#include <string.h>

void print_overview(FILE *out) {
    fputs("usage: scenetool COMMAND [OPTION...] [OPERAND...]\n\n"
          "Works on the scene files of Hazel, Unity and Godot, with no editor.\n\ncommands:\n",
          out);
    for (size_t i = 0; i < command_count; i++)
        fprintf(out, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nexample:\n  scenetool check MyGame\n\n"
          "`scenetool COMMAND --help` has a command's options. The exit status is 0 if all is well,\n"
          "1 for errors found, differences, conflicts or no match, and 2 if the job could not be done.\n",
          out);
}

static void print_options(FILE *out, const option *options) {
    enum { HELP_COLUMN = 28 };
    for (const option *o = options; o && o->name; o++) {
        int width =
            o->letter ? fprintf(out, "  -%c, --%s", o->letter, o->name) : fprintf(out, "      --%s", o->name);
        if (o->value) width += fprintf(out, " %s", o->value);
        if (width + 2 > HELP_COLUMN) fputc('\n', out);
        fprintf(out, "%*s%s\n", width + 2 > HELP_COLUMN ? HELP_COLUMN : HELP_COLUMN - width, "", o->help);
    }
}

static void print_lines(FILE *out, const char *first_prefix, const char *prefix, const char *lines) {
    do {
        int length = (int)strcspn(lines, "\n");
        fprintf(out, "%s%.*s\n", first_prefix, length, lines);
        first_prefix = prefix;
        lines += length + (lines[length] == '\n');
    } while (*lines);
}

void print_help(FILE *out, const command *subject) {
    char usage[64], also[64];
    snprintf(usage, sizeof usage, "usage: scenetool %s [OPTION...] ", subject->name);
    snprintf(also, sizeof also, "       scenetool %s [OPTION...] ", subject->name);
    print_lines(out, usage, also, subject->operands);
    fprintf(out, "\n%s\noptions:\n", subject->details);
    print_options(out, subject->options);
    print_options(out, common_options);
    fputs("\nexample:\n", out);
    print_lines(out, "  ", "  ", subject->example);
}
