#include "base/team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

/* An iteration's phases follow each other within microseconds, and waking a sleeping thread takes
 * tens of them: so a waiting thread yields this many times before it sleeps. */
enum {
    YIELDS_BEFORE_SLEEP = 400
};

typedef struct member {
    uni_team *team;
    size_t index;
    pthread_t thread;
} member;

struct uni_team {
    size_t size;
    member *members;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_size_t rounds_begun, helpers_done, tasks_taken, tasks_merged, first_failure;
    bool closing;

    size_t tasks;
    uni_task work, merge;
    void *context;
    uni_status status;
    char message[UNI_MESSAGE_SIZE];
};

static void await_count(uni_team *team, const atomic_size_t *counter, size_t count)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (*counter == count)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (*counter != count)
        pthread_cond_wait(&team->changed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void advance(uni_team *team, atomic_size_t *counter)
{
    pthread_mutex_lock(&team->lock);
    ++*counter;
    pthread_cond_broadcast(&team->changed);
    pthread_mutex_unlock(&team->lock);
}

static void attempt(uni_team *team, uni_task function, size_t task, size_t worker)
{
    if (task >= team->first_failure)
        return;
    const uni_status status = function(team->context, task, worker);
    if (status == UNI_OK)
        return;
    pthread_mutex_lock(&team->lock);
    if (task < team->first_failure) {
        team->first_failure = task;
        team->status = status;
        (void)snprintf(team->message, sizeof team->message, "%s", uni_last_error());
    }
    pthread_mutex_unlock(&team->lock);
}

static void take_tasks(uni_team *team, size_t worker)
{
    for (size_t task = team->tasks_taken++; task < team->tasks; task = team->tasks_taken++) {
        attempt(team, team->work, task, worker);
        if (team->merge) {
            await_count(team, &team->tasks_merged, task);
            attempt(team, team->merge, task, worker);
            advance(team, &team->tasks_merged);
        }
    }
}

static void *serve(void *argument)
{
    const member *self = argument;
    uni_team *team = self->team;
    for (size_t round = 1;; round++) {
        await_count(team, &team->rounds_begun, round);
        if (team->closing)
            return NULL;
        take_tasks(team, self->index);
        advance(team, &team->helpers_done);
    }
}

uni_status uni_team_create(uni_team **team, size_t threads)
{
    *team = NULL;
    if (threads <= 1)
        return UNI_OK;
    UNI_OWNED(uni_team) made = uni_allocate(1, sizeof *made);
    if (!made)
        return UNI_ERR_MEMORY;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->changed, NULL);
    made->members = uni_allocate(threads, sizeof *made->members);
    if (!made->members)
        return UNI_ERR_MEMORY;
    for (made->size = 1; made->size < threads; made->size++) {
        member *helper = &made->members[made->size];
        *helper = (member){.team = made, .index = made->size};
        if (pthread_create(&helper->thread, NULL, serve, helper) != 0)
            return UNI_FAIL(UNI_ERR_MEMORY, "could not start thread %zu of %zu; ask for fewer",
                            made->size + 1, threads);
    }
    *team = UNI_MOVE(made);
    return UNI_OK;
}

void uni_team_free(uni_team *team)
{
    if (!team)
        return;
    team->closing = true;
    advance(team, &team->rounds_begun);
    for (size_t i = 1; i < team->size; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->changed);
    pthread_mutex_destroy(&team->lock);
    uni_release(team->members);
    uni_release(team);
}

size_t uni_team_size(const uni_team *team)
{
    return team ? team->size : 1;
}

uni_status uni_team_run(uni_team *team, size_t tasks, uni_task work, uni_task merge, void *context)
{
    if (!team || tasks <= 1) {
        for (size_t task = 0; task < tasks; task++) {
            UNI_TRY(work(context, task, 0));
            if (merge)
                UNI_TRY(merge(context, task, 0));
        }
        return UNI_OK;
    }
    team->tasks = tasks;
    team->work = work;
    team->merge = merge;
    team->context = context;
    team->status = UNI_OK;
    team->first_failure = tasks;
    team->helpers_done = team->tasks_taken = team->tasks_merged = 0;
    advance(team, &team->rounds_begun);
    take_tasks(team, 0);
    await_count(team, &team->helpers_done, team->size - 1);
    return team->status == UNI_OK ? UNI_OK : UNI_FAIL(team->status, "%s", team->message);
}
