/* A subcommand is data: its options and its words. Parsing, --help, the manual page and shell
 * completion all come from that, and run() sees only values that have been checked. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "common/arena.h"

#include <stdint.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_TARGET_MISSED = 3
} exit_status;

typedef enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_NUMBER,
    OPTION_NUMBERS, /* with commas between them */
    OPTION_COUNT,   /* a whole number, 0 or more */
    OPTION_COUNTS,
    OPTION_CHOICE, /* one of the words in `value`, as in "direct|indirect", or from `choice` */
    OPTION_INPUT,  /* a file to read */
    OPTION_OUTPUT  /* a file to write, which is checked before run() starts */
} option_kind;

typedef struct option_spec {
    const char *name;  /* NULL ends a list */
    const char *value; /* how --help shows the value */
    const char *help;
    const char *(*choice)(int number); /* the name of a value, or NULL if it has none */
    option_kind kind;
    bool required;
    char letter;
} option_spec;

/* clang-format off */
#define OPTION(name_, kind_, value_, ...) {.name = (name_), .kind = (kind_), .value = (value_), .help = __VA_ARGS__}
#define FLAG(name_, help_) {.name = (name_), .kind = OPTION_FLAG, .help = (help_)}
/* clang-format on */

typedef struct option_group {
    const char *title;
    const option_spec *options;
} option_group;

typedef struct invocation invocation;

enum {
    MOST_GROUPS = 8,
    MOST_EXAMPLES = 6,
    MOST_CHOICES = 64
};

typedef struct command {
    const char *name;
    const char *summary;     /* a few words, for the list of commands */
    const char *usage;       /* what follows the name; a line for each form */
    const char *description; /* one paragraph */
    struct {
        const char *purpose, *line;
    } examples[MOST_EXAMPLES];
    size_t least_operands, most_operands;
    option_group groups[MOST_GROUPS]; /* common_options come after these by themselves */
    bool (*run)(invocation *call);    /* false, with a failure set, gives status 1 */
} command;

struct invocation {
    const command *command;
    arena memory; /* lasts until the command ends */
    size_t operand_count;
    const char **operands;
    exit_status status; /* run() may set it, to end with another than 0 or 1 */
    size_t setting_count;
    struct setting *settings;
};

/* --json, --quiet, --seed and --threads, which every command takes. */
extern const option_group common_options;

/* Parses the words after the name of a command and runs it. */
exit_status command_main(const command *chosen, int count, char **words);

/* The groups of a command, the common one last; NULL after that. */
const option_group *command_group(const command *chosen, size_t index);

/* The choices of an option, each at its number, with NULL between. */
void option_choices(const char *names[MOST_CHOICES], arena *memory, const option_spec *option);

/* The same as a list for people. */
const char *option_choices_text(arena *memory, const option_spec *option);

/* The help of an option, with its choices where they are not already on show. */
const char *option_help(arena *memory, const option_spec *option);

/* Values of options. Where one is repeated, the last counts. */
bool option_given(const invocation *call, const char *name);
const char *option_text(const invocation *call, const char *name); /* NULL if not given */
double option_number(const invocation *call, const char *name, double fallback);
uint64_t option_count(const invocation *call, const char *name, uint64_t fallback);
int option_choice(const invocation *call, const char *name, int fallback);

/* Each value of a repeated option in turn; NULL after the last. */
const char *option_repeat(const invocation *call, const char *name, size_t index);

/* The items of a list; NULL and 0 if it was not given. Words add up over repeats of the option. */
const char **option_items(invocation *call, const char *name, size_t *count);
double *option_numbers(invocation *call, const char *name, size_t *count);

/* --threads, or else every core. */
size_t option_threads(const invocation *call);

/* The items between separators, without the spaces around them. */
const char **split_list(arena *memory, const char *text, char separator, size_t *count);

/* Reads "LOW:HIGH". A side that is left out is infinite. */
bool parse_range(const char *text, double *low, double *high);

/* Passes up the library's refusal of the value of an option. */
#define TRY_OPTION(name, call) REQUIRE((call) == UNI_OK, "--%s: %s", (name), uni_last_error())

/* Fails with status 2. */
#define WRONG_USAGE(call, ...) ((call)->status = EXIT_USAGE, FAIL(__VA_ARGS__))

#endif
