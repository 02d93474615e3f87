#include "cli/manual.h"

#include <string.h>

static const char purpose[] =
    "Learns a dynamic system from its equations or its logs, then simulates,\n"
    "forecasts and controls it.";

static const struct {
    const char *title, *text;
} closing_sections[] = {
    {"TABLES",
     "Cells are separated by commas, semicolons, tabs, bars or spaces, and may be quoted. A title, "
     "comments, a row of units and blank rows are recognised. Empty, NA and NaN cells are missing "
     "values. Columns are named in any case, or by their number from 1. Time is a number, an ISO "
     "date, yyyy-mm, or a day-first or month-first date. '-' is standard input, and a .mat file is "
     "read as MATLAB data. 'uni info DATA' shows what was read."},
    {"EQUATION FILES",
     "Lines come in any order, and # starts a comment. They are 'param NAME = VALUE', 'state NAME "
     "in [LOW, HIGH]', 'input NAME in [LOW, HIGH]', 'time in [LOW, HIGH]' for a system that "
     "depends on t, 'let NAME = EXPRESSION', and NAME' = EXPRESSION for each state. Expressions "
     "have + - * / ^, comparisons, if(c, a, b), pi, e and the usual functions."},
    {"EXIT STATUS",
     "0: done. 1: bad input or failure; the cause is on standard error, and no output file was "
     "touched. 2: wrong usage. 3: the model was saved, but --target-mse was missed."},
};

void write_overview(FILE *stream, const command *const *commands)
{
    fprintf(stream, "Usage: uni COMMAND [OPTION...] FILE...\n%s\n\nCommands:\n", purpose);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-10s %s\n", (*each)->name, (*each)->summary);
    fputs("\nExamples:\n", stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %s\n", (*each)->examples[0].line);
    fputs("\n'uni COMMAND --help' has the options of each, and 'man uni' has all.\n"
          "Also: uni --version, uni --manual, uni --completion bash|zsh|fish\n",
          stream);
}

/* Writes a request, if there is one, and then text that roff takes literally. */
static void write_roff(FILE *stream, const char *request, const char *text)
{
    fprintf(stream, "%s\\&", request);
    for (; *text; text++) {
        static const char special[] = "\\-'^~\n";
        static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ha", "\\(ti", "\n\\&"};
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stream);
        else
            putc(*text, stream);
    }
    putc('\n', stream);
}

static void write_options(FILE *stream, const option_group *group)
{
    SCOPED_ARENA(memory);
    for (const option_spec *option = group->options; option->name; option++) {
        const char *letter = option->letter ? arena_printf(&memory, "-%c, ", option->letter) : "";
        write_roff(stream, ".TP\n.B ",
                   arena_printf(&memory, "%s--%s %s", letter, option->name,
                                option->value ? option->value : ""));
        write_roff(stream, "", option_help(&memory, option));
    }
}

/* The first command that takes a group of options, under which the page lists them. */
static const command *first_with(const command *const *commands, const option_group *group)
{
    for (;; commands++)
        for (size_t i = 0; i < MOST_GROUPS; i++)
            if ((*commands)->groups[i].options == group->options)
                return *commands;
}

static void write_command(FILE *stream, const command *const *commands, const command *shown)
{
    SCOPED_ARENA(memory);
    write_roff(stream, ".SS ", arena_printf(&memory, "uni %s", shown->name));
    write_roff(stream, "", shown->description);
    const option_group *group;
    for (size_t i = 0; (group = command_group(shown, i)) != &common_options; i++) {
        const command *first = first_with(commands, group);
        write_roff(stream, ".PP\n.I ",
                   first == shown
                       ? arena_printf(&memory, "%s:", group->title)
                       : arena_printf(&memory, "%s: as for uni %s.", group->title, first->name));
        if (first == shown)
            write_options(stream, group);
    }
    for (size_t i = 0; i < MOST_EXAMPLES && shown->examples[i].line; i++) {
        write_roff(stream, ".PP\n", arena_printf(&memory, "%s:", shown->examples[i].purpose));
        write_roff(stream, ".RS 2\n.EX\n", shown->examples[i].line);
        fputs(".EE\n.RE\n", stream);
    }
}

void write_manual_page(FILE *stream, const command *const *commands)
{
    SCOPED_ARENA(memory);
    fprintf(stream,
            ".TH UNI 1 \"\" \"libuni %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n"
            "uni \\- learn, simulate, forecast and control dynamic systems\n.SH SYNOPSIS\n",
            UNI_VERSION);
    for (const command *const *each = commands; *each; each++) {
        size_t count;
        const char **forms = split_list(&memory, (*each)->usage, '\n', &count);
        for (size_t i = 0; i < count; i++) {
            fprintf(stream, ".B uni %s\n", (*each)->name);
            write_roff(stream, "", forms[i]);
            fputs(".br\n", stream);
        }
    }
    write_roff(stream, ".SH DESCRIPTION\n", purpose);
    fputs(".SH COMMANDS\n", stream);
    for (const command *const *each = commands; *each; each++)
        write_command(stream, commands, *each);
    fputs(".SH OPTIONS OF EVERY COMMAND\n", stream);
    write_options(stream, &common_options);
    for (size_t i = 0; i < COUNT_OF(closing_sections); i++) {
        write_roff(stream, ".SH ", closing_sections[i].title);
        write_roff(stream, "", closing_sections[i].text);
    }
}
