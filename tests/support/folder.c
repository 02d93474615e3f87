#include "folder.h"

#include <check.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[32];

void enter_folder(void)
{
    static const char pattern[] = "test-folder-XXXXXX";
    memcpy(folder, pattern, sizeof pattern);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void leave_folder(void)
{
    ck_assert(chdir("..") == 0 && nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

size_t count_files(void)
{
    glob_t found;
    ck_assert_int_eq(glob("*", GLOB_PERIOD, NULL, &found), 0);
    const size_t count = found.gl_pathc - 2; /* "." and ".." */
    globfree(&found);
    return count;
}

const char *contents_of(const char *path)
{
    static char text[1 << 18];
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "there is no %s", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}
