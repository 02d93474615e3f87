#include "select/ranks.h"

#include "base/numbers.h"

enum {
    WORDS_AT_ONCE = 4096
};

/* A double holds 32 bits exactly, and the other ranks add zeros to it. */
uni_status uni_ranks_broadcast(uni_session *session, size_t task, void *bytes, size_t size)
{
    const size_t width = sizeof(uint32_t), most = WORDS_AT_ONCE * width;
    const bool sends = uni_rank_has_task(session, task);
    for (size_t first = 0; session->shared && first < size; first += most) {
        const size_t length = uni_min(most, size - first), count = uni_divide_up(length, width);
        uint32_t words[WORDS_AT_ONCE];
        double values[WORDS_AT_ONCE];
        memset(words, 0, count * width);
        if (sends)
            memcpy(words, (char *)bytes + first, length);
        for (size_t i = 0; i < count; i++)
            values[i] = words[i];
        UNI_TRY(uni_session_sum(session, count, values));
        for (size_t i = 0; i < count; i++)
            words[i] = (uint32_t)values[i];
        memcpy((char *)bytes + first, words, length);
    }
    return UNI_OK;
}

uni_status uni_ranks_broadcast_arrays(uni_session *session, size_t task, size_t count,
                                      const uni_array_bytes *arrays)
{
    for (size_t i = 0; i < count; i++)
        UNI_TRY(uni_ranks_broadcast(session, task, arrays[i].bytes, arrays[i].size));
    return UNI_OK;
}

uni_status uni_ranks_unite(uni_session *session, size_t count, uni_range *ranges)
{
    if (!session->shared)
        return UNI_OK;
    const size_t ranks = session->options->ranks;
    UNI_SCOPED_POOL(pool);
    uni_range *all = UNI_TAKE(&pool, uni_range, (ranks * count));
    UNI_TRY(pool.status);
    memcpy(all + session->options->rank * count, ranges, count * sizeof *ranges);
    UNI_TRY(uni_session_sum(session, 2 * ranks * count, (double *)all));
    for (size_t i = 0; i < ranks * count; i++) {
        uni_range *range = &ranges[i % count];
        *range = (uni_range){fmin(range->low, all[i].low), fmax(range->high, all[i].high)};
    }
    return UNI_OK;
}

uni_status uni_ranks_check_alike(uni_session *session, size_t count, const double *values,
                                 const char *message)
{
    for (size_t i = 0; session->shared && i < count; i++) {
        uni_range seen = {values[i], values[i]};
        UNI_TRY(uni_ranks_unite(session, 1, &seen));
        UNI_REQUIRE(seen.low == seen.high, "%s", message);
    }
    return UNI_OK;
}
