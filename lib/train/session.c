#include "train/session.h"

#include "clock.h"

uni_status uni_session_begin(uni_session *session, const uni_options *options)
{
    *session = (uni_session){.options = options, .shared = options->reduction != NULL};
    if (options->time_limit > 0)
        session->deadline = uni_seconds() + options->time_limit;
    return uni_team_create(&session->team, options->threads);
}

static uni_status reduce(uni_session *session, size_t count, double *values)
{
    const uni_options *options = session->options;
    const int code = options->reduction(count, values, options->reduction_user);
    if (code == 0)
        return UNI_OK;
    session->abandoned = true;
    return UNI_FAIL(UNI_ERR_CALLBACK, "the reduction callback returned %d on rank %zu", code,
                    options->rank);
}

/* A rank that fails cannot know the length of the sum that the others are waiting in. So every sum
 * begins with this one of fixed length, which the failing rank joins on its way out. */
static uni_status agree(uni_session *session, uni_status status)
{
    enum {
        FAILURES,
        STATUS,
        RANK,
        LENGTH
    };
    const bool failed = status != UNI_OK;
    double news[LENGTH] = {failed, status, failed ? (double)session->options->rank : 0};
    UNI_TRY(reduce(session, LENGTH, news));
    session->abandoned = news[FAILURES] > 0;
    if (failed || !session->abandoned)
        return status;
    if (news[FAILURES] == 1)
        return UNI_FAIL((uni_status)news[STATUS], "rank %.0f failed; its message has the cause",
                        news[RANK]);
    return UNI_FAIL(UNI_ERR_CALLBACK, "%.0f other ranks failed; their messages have the causes",
                    news[FAILURES]);
}

uni_status uni_session_end(uni_session *session, uni_status status)
{
    uni_team_free(UNI_MOVE(session->team));
    return session->shared && !session->abandoned ? agree(session, status) : status;
}

uni_status uni_session_sum(uni_session *session, size_t count, double *values)
{
    if (!session->shared)
        return UNI_OK;
    UNI_TRY(agree(session, UNI_OK));
    return reduce(session, count, values);
}

void uni_session_stage(uni_session *session, const char *stage, double to)
{
    session->stage = stage;
    session->from = session->to;
    session->to = to;
}

uni_status uni_session_report(uni_session *session, double fraction, double error)
{
    const uni_options *options = session->options;
    const double done = session->from + fraction * (session->to - session->from);
    const bool cancelled = session->stage && options->progress &&
                           options->progress(session->stage, done, error, options->progress_user);
    const bool late = session->deadline > 0 && uni_seconds() > session->deadline;
    double votes[] = {cancelled, late};
    UNI_TRY(uni_session_sum(session, 2, votes));
    if (votes[0] > 0)
        session->interrupt = UNI_STOP_CANCELLED;
    else if (votes[1] > 0 && session->interrupt == UNI_STOP_NONE)
        session->interrupt = UNI_STOP_BUDGET;
    return UNI_OK;
}
