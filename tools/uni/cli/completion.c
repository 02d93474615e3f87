#include "cli/manual.h"

#include <string.h>

typedef void option_writer(FILE *stream, const command *owner, const option_spec *option);

static void write_each_option(FILE *stream, const command *owner, option_writer *write)
{
    const option_group *group;
    for (size_t i = 0; (group = command_group(owner, i)); i++)
        for (const option_spec *option = group->options; option->name; option++)
            write(stream, owner, option);
}

static bool takes_file(const option_spec *option)
{
    return option->kind == OPTION_INPUT || option->kind == OPTION_OUTPUT;
}

static void write_choices(FILE *stream, const option_spec *option)
{
    SCOPED_ARENA(memory);
    const char *names[MOST_CHOICES] = {0};
    if (option->kind == OPTION_CHOICE)
        option_choices(names, &memory, option);
    for (size_t i = 0; i < MOST_CHOICES; i++)
        if (names[i])
            fprintf(stream, "%s ", names[i]);
}

/* Leaves out what would end a quotation or a description in some shell. */
static void write_description(FILE *stream, const char *text)
{
    for (; *text; text++)
        if (!strchr("'[]\\", *text))
            putc(*text, stream);
}

static void write_bash_value(FILE *stream, const command *owner, const option_spec *option)
{
    if (option->kind == OPTION_FLAG || takes_file(option))
        return;
    fprintf(stream, "    %s:--%s) compopt +o default 2>/dev/null; words='", owner->name,
            option->name);
    write_choices(stream, option);
    fputs("' ;;\n", stream);
}

static void write_bash_name(FILE *stream, const command *owner, const option_spec *option)
{
    (void)owner;
    fprintf(stream, " --%s", option->name);
}

void write_bash_completion(FILE *stream, const command *const *commands)
{
    fputs("_uni()\n{\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
          "    case $COMP_CWORD:${COMP_WORDS[1]}:$word in\n    1:*) words='--help --version",
          stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, " %s", (*each)->name);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "' ;;\n    *:%s:-*) words='--help", (*each)->name);
        write_each_option(stream, *each, write_bash_name);
    }
    fputs("' ;;\n    esac\n    case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]} in\n", stream);
    for (const command *const *each = commands; *each; each++)
        write_each_option(stream, *each, write_bash_value);
    fputs("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _uni uni\n",
          stream);
}

static void write_zsh_option(FILE *stream, const command *owner, const option_spec *option)
{
    (void)owner;
    fprintf(stream, " \\\n    '*--%s%s[", option->name, option->value ? "=" : "");
    write_description(stream, option->help);
    fputs(takes_file(option) ? "]:file:_files" : option->value ? "]:value:(" : "]", stream);
    write_choices(stream, option);
    fputs(option->value && !takes_file(option) ? ")'" : "'", stream);
}

void write_zsh_completion(FILE *stream, const command *const *commands)
{
    fputs("#compdef uni\nif (( CURRENT == 2 )); then\n  _values command", stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, " \\\n    '%s[", (*each)->name);
        write_description(stream, (*each)->summary);
        fputs("]'", stream);
    }
    fputs("\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n", stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "%s)\n  _arguments '*:file:_files'", (*each)->name);
        write_each_option(stream, *each, write_zsh_option);
        fputs(" ;;\n", stream);
    }
    fputs("esac\n", stream);
}

static void write_fish_option(FILE *stream, const command *owner, const option_spec *option)
{
    fprintf(stream, "complete -c uni -n '__fish_seen_subcommand_from %s' -l %s%s -d '", owner->name,
            option->name,
            takes_file(option) ? " -r"
            : option->value    ? " -x"
                               : "");
    write_description(stream, option->help);
    fputs(option->kind == OPTION_CHOICE ? "' -a '" : "", stream);
    write_choices(stream, option);
    fputs("'\n", stream);
}

void write_fish_completion(FILE *stream, const command *const *commands)
{
    for (; *commands; commands++) {
        fprintf(stream, "complete -c uni -f -n __fish_use_subcommand -a %s -d '",
                (*commands)->name);
        write_description(stream, (*commands)->summary);
        fputs("'\n", stream);
        write_each_option(stream, *commands, write_fish_option);
    }
}
