#include "store/replace.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40, /* as the kernel's */
    MAX_ACCESS_LIST = 4096
};

/* Functions here that return bool leave the cause of a failure in errno. */

struct draft {
    char target[PATH_MAX];
    char path[PATH_MAX]; /* empty while there is no such file */
};

/* The path of `name` in the folder of `neighbour`. */
static bool beside(char path[PATH_MAX], const char *neighbour, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(neighbour, '/');
    const size_t folder = slash ? (size_t)(slash - neighbour) + 1 : 0, length = strlen(name);
    if (folder + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(path, neighbour, folder);
    memcpy(path + folder, name, length + 1);
    return true;
}

/* /dev/stdout and /dev/fd/3 lead to links in /proc, which stand for open files and not for names.
 */
static bool is_descriptor(const char *link)
{
    char folder[PATH_MAX];
    struct statfs system;
    return beside(folder, link, ".") && statfs(folder, &system) == 0 &&
           system.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static bool follow_links(char target[PATH_MAX], const char *path)
{
    if (!beside(target, "", path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        if (is_descriptor(target))
            return true;
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            return errno == EINVAL || errno == ENOENT;
        if (!beside(target, target, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool write_all(int descriptor, const uni_file *file)
{
    for (size_t done = 0; done < file->length;) {
        const ssize_t written =
            write(descriptor, (const char *)file->bytes + done, file->length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static bool close_after(int descriptor, bool worked)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!worked)
        errno = cause;
    return worked && closed;
}

/* Unlike mkstemp(), this lets the umask decide, which no thread can read without changing it. */
static int create_draft(struct draft *draft, mode_t mode)
{
    static atomic_uint serial;
    for (;;) {
        char name[NAME_MAX];
        (void)snprintf(name, sizeof name, ".uni-%ld-%u.tmp", (long)getpid(), serial++);
        if (!beside(draft->path, draft->target, name))
            return -1;
        const int descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0)
            return descriptor;
        draft->path[0] = '\0';
        if (errno != EEXIST)
            return -1;
    }
}

/* As far as this user and this file system allow, and never so that more people may read. */
static void copy_permissions(int descriptor, const char *path, const struct stat *old)
{
    static const char attribute[] = "system.posix_acl_access";
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    char access_list[MAX_ACCESS_LIST];
    const ssize_t length = getxattr(path, attribute, access_list, sizeof access_list);
    if (length > 0)
        (void)fsetxattr(descriptor, attribute, access_list, (size_t)length, 0);
    else
        (void)fremovexattr(descriptor, attribute);
    (void)fchmod(descriptor, old->st_mode & (S_IRWXU | (same_group ? S_IRWXG : 0) | S_IRWXO));
}

static bool write_draft(struct draft *draft, const uni_file *file)
{
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    if (!follow_links(draft->target, file->path))
        return false;
    if (exists && (!S_ISREG(old.st_mode) || is_descriptor(draft->target))) {
        const int stream = open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
        return stream >= 0 && close_after(stream, write_all(stream, file));
    }
    /* A rename would go through even where the owner has protected the file. */
    if (exists && faccessat(AT_FDCWD, file->path, W_OK, AT_EACCESS) != 0)
        return false;
    const int descriptor = create_draft(draft, exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (descriptor < 0)
        return false;
    if (exists)
        copy_permissions(descriptor, draft->target, &old);
    return close_after(descriptor, write_all(descriptor, file) && fsync(descriptor) == 0);
}

static bool publish(struct draft *draft)
{
    if (!draft->path[0])
        return true;
    if (rename(draft->path, draft->target) != 0)
        return false;
    draft->path[0] = '\0';
    /* The file is in place. Syncing its folder only hastens that to the disk. */
    const int folder =
        beside(draft->target, draft->target, ".") ? open(draft->target, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0)
        close_after(folder, fsync(folder) == 0);
    return true;
}

static uni_status replace(size_t count, const uni_file *files, struct draft *drafts)
{
    for (size_t i = 0; i < count; i++)
        if (!write_draft(&drafts[i], &files[i]))
            return UNI_FAIL(UNI_ERR_IO, "cannot write '%s': %s", files[i].path, strerror(errno));
    for (size_t i = 0; i < count; i++)
        if (!publish(&drafts[i]))
            return UNI_FAIL(UNI_ERR_IO, "cannot replace '%s': %s", files[i].path, strerror(errno));
    return UNI_OK;
}

uni_status uni_replace_files(size_t count, const uni_file *files)
{
    UNI_SCOPED_POOL(pool);
    struct draft *drafts = UNI_TAKE(&pool, struct draft, count);
    UNI_TRY(pool.status);
    const uni_status status = replace(count, files, drafts);
    for (size_t i = 0; i < count; i++)
        if (drafts[i].path[0])
            (void)unlink(drafts[i].path);
    return status;
}
