#include "specimens.h"

#include "untrained.h"

static int known_rhs(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)user;
    dydt[0] = y[1] * cos(t);
    dydt[1] = -sin(y[0]) * u[1];
    return 0;
}

static const uni_output_channel lagged[] = {{3, 2, .transform = UNI_TRANSFORM_LOG, .shift = 0.5},
                                            {1, 1, .transform = UNI_TRANSFORM_ROOT, .shift = 0.1}};

static const untrained kinds[SPECIMEN_COUNT] = {
    [SPECIMEN_MEAN] = {.method = UNI_METHOD_MEAN},
    [SPECIMEN_MEAN_VARIABLE] = {.method = UNI_METHOD_MEAN,
                                .hold = UNI_HOLD_LINEAR,
                                .harmonics = 1,
                                .uses_step = true,
                                .uses_time = true},
    [SPECIMEN_RK4] = {.method = UNI_METHOD_RK4},
    [SPECIMEN_RK_KNOWN] = {.method = UNI_METHOD_KUTTA3,
                           .hold = UNI_HOLD_LINEAR,
                           .known_part = known_rhs},
    [SPECIMEN_AB3] = {.method = UNI_METHOD_AB3},
    [SPECIMEN_ABM4_LINEAR] = {.method = UNI_METHOD_ABM4, .hold = UNI_HOLD_LINEAR},
    [SPECIMEN_NARMAX] = {.method = UNI_METHOD_NARMAX,
                         .dead_time = 2,
                         .feedthrough = true,
                         .channels = lagged,
                         .values = {1, 0.3},
                         .clip = 5},
    [SPECIMEN_LATENT] =
        {.method = UNI_METHOD_MIDPOINT, .order = 3, .dead_time = 2, .feedthrough = true, .clip = 5},
};

uni_model *make_specimen(int kind)
{
    static const uni_range ranges[] = {{0.5, 2}, {0.5, 2}, {-1, 1}, {-1, 1}, {0, 10}};
    untrained members[] = {kinds[SPECIMEN_LATENT], kinds[SPECIMEN_NARMAX]};
    members[0].another = &members[1];
    members[1].another = &kinds[SPECIMEN_MEAN];
    untrained chosen = kind == SPECIMEN_ENSEMBLE ? members[0] : kinds[kind];
    chosen.ranges = ranges;
    chosen.undamped = true;
    return untrained_model(&chosen, (uint64_t)kind);
}
