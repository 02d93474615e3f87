#include "common/output.h"

#include "common/arena.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MOST_OUTPUTS = 8,
    MOST_LINKS = 40 /* as the kernel's */
};

typedef struct output {
    FILE *stream;
    char place[PATH_MAX];
    char draft[PATH_MAX]; /* empty where the place is written directly */
} output;

static output pending[MOST_OUTPUTS];
static volatile sig_atomic_t pending_count;

static bool cannot_write(const char *path)
{
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

static bool same_node(const struct stat *first, const struct stat *second)
{
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

bool output_is_standard(const char *path)
{
    struct stat file, standard;
    return !path || strcmp(path, "-") == 0 ||
           (stat(path, &file) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            same_node(&file, &standard));
}

bool same_file(const char *first, const char *second)
{
    struct stat one, other;
    if (stat(first, &one) != 0 || stat(second, &other) != 0)
        return strcmp(first, second) == 0 && strcmp(first, "-") != 0;
    return S_ISREG(one.st_mode) && same_node(&one, &other);
}

static bool is_written_directly(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && (!S_ISREG(file.st_mode) || strstr(path, "/dev/fd/") == path ||
                                      strcmp(path, "/dev/stderr") == 0);
}

static const char *folder_of(arena *memory, const char *path)
{
    return dirname(arena_printf(memory, "%s", path));
}

bool output_check(const char *path)
{
    SCOPED_ARENA(memory);
    struct stat file;
    if (output_is_standard(path))
        return true;
    REQUIRE(*path, "the name of an output file is empty");
    if (stat(path, &file) == 0) {
        REQUIRE(!S_ISDIR(file.st_mode), "cannot write %s: it is a folder", path);
        TRY(access(path, W_OK) == 0 || cannot_write(path));
    }
    return is_written_directly(path) || access(folder_of(&memory, path), W_OK | X_OK) == 0 ||
           cannot_write(path);
}

static void remove_drafts(void)
{
    for (int i = 0; i < pending_count; i++)
        if (pending[i].draft[0])
            unlink(pending[i].draft);
}

static void remove_drafts_and_die(int number)
{
    remove_drafts();
    raise(number);
}

static void guard_drafts(void)
{
    const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    const struct sigaction action = {.sa_handler = remove_drafts_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a size limit then fails the write, like a full disk */
    atexit(remove_drafts);
}

/* Those of the file being replaced, or else of any new file. As far as this user and this file
 * system allow, and never so that more people may read. */
static void set_permissions(int descriptor, const char *path)
{
    static const char attribute[] = "system.posix_acl_access";
    struct stat old;
    if (stat(path, &old) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        fchmod(descriptor, DEFFILEMODE & ~mask);
        return;
    }
    const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
    char access_list[BUFSIZ];
    const ssize_t length = getxattr(path, attribute, access_list, sizeof access_list);
    if (length > 0)
        fsetxattr(descriptor, attribute, access_list, (size_t)length, 0);
    else
        fremovexattr(descriptor, attribute);
    fchmod(descriptor, old.st_mode & (same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

/* A link is followed, not replaced: also one to a file that is not there yet. */
static const char *end_of_links(arena *memory, const char *path)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX] = "";
        if (readlink(path, link, sizeof link - 1) < 0)
            break;
        path = *link == '/' ? arena_printf(memory, "%s", link)
                            : arena_printf(memory, "%s/%s", folder_of(memory, path), link);
    }
    return path;
}

static FILE *open_draft(output *file)
{
    SCOPED_ARENA(memory);
    snprintf(file->place, sizeof file->place, "%s",
             end_of_links(&memory, arena_printf(&memory, "%s", file->place)));
    snprintf(file->draft, sizeof file->draft, "%s/.uni-XXXXXX", folder_of(&memory, file->place));
    const int descriptor = mkstemp(file->draft);
    if (descriptor < 0)
        return NULL;
    set_permissions(descriptor, file->place);
    return fdopen(descriptor, "w");
}

bool output_open(FILE **stream, const char *path)
{
    *stream = stdout;
    if (output_is_standard(path))
        return true;
    REQUIRE(pending_count < MOST_OUTPUTS, "too many output files");
    if (pending_count == 0)
        guard_drafts();
    output *file = &pending[pending_count];
    file->draft[0] = '\0';
    snprintf(file->place, sizeof file->place, "%s", path);
    *stream = file->stream = is_written_directly(path) ? fopen(path, "a") : open_draft(file);
    TRY(file->stream || cannot_write(path));
    pending_count++;
    return true;
}

static bool flush(FILE *stream, const char *name)
{
    return (fflush(stream) == 0 && !ferror(stream)) || cannot_write(name);
}

bool outputs_commit(void)
{
    TRY(flush(stdout, "to standard output"));
    for (int i = 0; i < pending_count; i++) {
        const output *file = &pending[i];
        TRY(flush(file->stream, file->place));
        /* An old file is given up only for one that is safely on the disk. */
        if (file->draft[0] && access(file->place, F_OK) == 0)
            TRY(fdatasync(fileno(file->stream)) == 0 || cannot_write(file->place));
    }
    for (int i = 0; i < pending_count; i++) {
        output *file = &pending[i];
        TRY(!file->draft[0] || rename(file->draft, file->place) == 0 || cannot_write(file->place));
        file->draft[0] = '\0';
    }
    outputs_discard();
    return true;
}

void outputs_discard(void)
{
    remove_drafts();
    while (pending_count > 0)
        fclose(pending[--pending_count].stream);
}
