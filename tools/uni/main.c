#include "cli/blas_threads.h"
#include "cli/manual.h"
#include "commands/commands.h"
#include "common/output.h"

#include <string.h>

static const command *const commands[] = {
    &learn_command,    //
    &fit_command,      //
    &simulate_command, //
    &validate_command, //
    &analyse_command,  //
    &control_command,  //
    &export_command,   //
    &info_command,     //
    NULL,
};

static void write_version(FILE *stream, const command *const *unused)
{
    (void)unused;
    fprintf(stream, "uni %s\n", uni_version());
}

/* What is asked of uni itself, in one or two words. */
static const struct {
    const char *first, *second;
    void (*write)(FILE *stream, const command *const *commands);
} requests[] = {
    {"help", "", write_overview},
    {"--version", "", write_version},
    {"--manual", "", write_manual_page},
    {"--completion", "bash", write_bash_completion},
    {"--completion", "zsh", write_zsh_completion},
    {"--completion", "fish", write_fish_completion},
};

static exit_status answer(const char *first, const char *second)
{
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (strcmp(first, requests[i].first) != 0 || strcmp(second, requests[i].second) != 0)
            continue;
        requests[i].write(stdout, commands);
        if (outputs_commit())
            return EXIT_DONE;
        failure_print();
        return EXIT_FAILED;
    }
    if (strcmp(first, "--completion") == 0)
        failure_set("--completion takes bash, zsh or fish");
    else if (*first == '-')
        failure_set("'%s' stands where the command belongs; options come after it", first);
    else
        failure_set("unknown command '%s'", strcmp(first, "help") == 0 ? second : first);
    if (*first)
        failure_print();
    write_overview(stderr, commands);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    reserve_standard_descriptors();
    blas_use_one_thread();
    const char *first = argc > 1 ? argv[1] : "", *second = argc > 2 ? argv[2] : "";
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        first = "help";
    for (const command *const *each = commands; *each; each++) {
        if (strcmp(first, (*each)->name) == 0)
            return command_main(*each, argc - 1, argv + 1);
        if (strcmp(first, "help") == 0 && strcmp(second, (*each)->name) == 0)
            return command_main(*each, 2, (char *[]){argv[2], "--help", NULL});
    }
    return answer(first, second);
}
