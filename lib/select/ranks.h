/* What ranks do together, all by uni_session_sum(). Without other ranks, none of it does anything.
 */
#ifndef UNI_SELECT_RANKS_H
#define UNI_SELECT_RANKS_H

#include "data/signals.h"
#include "optimise/session.h"

/* Numbered tasks are dealt to the ranks in turn. */
static inline bool uni_rank_has_task(const uni_session *session, size_t task)
{
    return !session->shared || task % session->options->ranks == session->options->rank;
}

/* Gives every rank the bytes of the one that has the task. They may hold no pointer. */
uni_status uni_ranks_broadcast(uni_session *session, size_t task, void *bytes, size_t size);

typedef struct uni_array_bytes {
    void *bytes;
    size_t size;
} uni_array_bytes;

/* The same for each of several arrays. */
uni_status uni_ranks_broadcast_arrays(uni_session *session, size_t task, size_t count,
                                      const uni_array_bytes *arrays);

/* Widens each range to hold those of all ranks. */
uni_status uni_ranks_unite(uni_session *session, size_t count, uni_range *ranges);

/* Fails on all ranks with the message, unless all have the same values. Ranks that differ would
 * take sums that never match up, so they compare what matters first. */
uni_status uni_ranks_check_alike(uni_session *session, size_t count, const double *values,
                                 const char *message);

#endif
