/* Replacing a file on disk. */
#include "model/model.h"
#include "support/folder.h"
#include "support/suite.h"
#include "support/zoo.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <uni/uni.h>
#include <unistd.h>

static uni_status save(const char *kind, const char *path)
{
    UNI_OWNED(uni_model) model = zoo_model_named(kind);
    return uni_model_save(model, path);
}

static uni_method method_in(const char *path)
{
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_load(&model, path));
    return uni_model_method(model);
}

static mode_t mode_of(const char *path)
{
    struct stat facts;
    ck_assert_int_eq(lstat(path, &facts), 0);
    return facts.st_mode;
}

START_TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions)
{
    umask(027);
    assert_ok(save("mean", "model"));
    ck_assert_uint_eq(mode_of("model"), S_IFREG | 0640);
    ck_assert_int_eq(chmod("model", 0604), 0);
    assert_ok(save("narmax", "model"));
    ck_assert_uint_eq(mode_of("model"), S_IFREG | 0604);
    ck_assert_int_eq(method_in("model"), UNI_METHOD_NARMAX);
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(links_are_followed)
{
    ck_assert(mkdir("models", 0700) == 0 && symlink("models/latest", "link") == 0 &&
              symlink("second", "models/latest") == 0 && symlink("loop", "loop") == 0);
    assert_ok(save("mean", "link"));
    assert_ok(save("narmax", "link"));
    ck_assert(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("models/latest")));
    ck_assert_int_eq(method_in("models/second"), UNI_METHOD_NARMAX);
    assert_fails(save("mean", "loop"), UNI_ERR_IO, "symbolic links");
}
END_TEST

START_TEST(a_pipe_is_written_to)
{
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(save("tableau", "pipe"));
    char first = 0;
    ck_assert(read(reader, &first, 1) == 1 && first == '{' && S_ISFIFO(mode_of("pipe")));
    close(reader);
}
END_TEST

/* As with /dev/stdout under `>> log`, and with a file that has no name any more. */
START_TEST(an_open_descriptor_is_appended_to)
{
    const int log = open("log", O_RDWR | O_CREAT | O_APPEND, 0600);
    ck_assert(write(log, "kept", 4) == 4 && (_i == 0 || unlink("log") == 0));
    char path[32], start[6] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", log);
    assert_ok(save("tableau", path));
    ck_assert_int_eq(pread(log, start, 5, 0), 5);
    ck_assert_str_eq(start, "kept{");
    ck_assert_uint_eq(count_files(), _i == 0);
    close(log);
}
END_TEST

/* Saves in a child that may write only part of the file; returns how the child ended. */
static int save_without_room(void (*on_overflow)(int))
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, on_overflow);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
        _exit(save("narmax", "model"));
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    return ending;
}

static void die(int signal_number)
{
    (void)signal_number;
    raise(SIGKILL);
}

START_TEST(a_full_disk_or_a_kill_leaves_the_old_file_whole)
{
    assert_ok(save("mean", "model"));
    ck_assert_int_eq(WEXITSTATUS(save_without_room(SIG_IGN)), UNI_ERR_IO);
    ck_assert_uint_eq(count_files(), 1);
    ck_assert_int_eq(WTERMSIG(save_without_room(die)), SIGKILL);
    ck_assert_int_eq(method_in("model"), UNI_METHOD_MEAN);
}
END_TEST

START_TEST(a_bad_path_is_named)
{
    uni_model *model = NULL;
    assert_fails(save("mean", "absent/model"), UNI_ERR_IO, "'absent/model': No such file");
    assert_fails(save("mean", "."), UNI_ERR_IO, "Is a directory");
    assert_fails(uni_model_load(&model, "absent"), UNI_ERR_IO, "'absent': No such file");
    assert_fails(uni_model_load(&model, "."), UNI_ERR_IO, "Is a directory");
    assert_fails(uni_model_save(NULL, "model"), UNI_ERR_ARGUMENT, "'model' is NULL");
    ck_assert_uint_eq(count_files(), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions);
    tcase_add_test(tests, links_are_followed);
    tcase_add_test(tests, a_pipe_is_written_to);
    tcase_add_loop_test(tests, an_open_descriptor_is_appended_to, 0, 2);
    tcase_add_test(tests, a_full_disk_or_a_kill_leaves_the_old_file_whole);
    tcase_add_test(tests, a_bad_path_is_named);
}
