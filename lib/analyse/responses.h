/* The step and frequency responses of a linear system. Each is outputs x inputs x count. */
#ifndef UNI_ANALYSE_RESPONSES_H
#define UNI_ANALYSE_RESPONSES_H

#include "analyse/poles.h"

#include <math.h>

/* For how long a delayed step has acted at time t. With a dt, that is in whole samples, forgiving
 * the rounding of t. */
static inline double uni_time_since(double dt, double delay, double t)
{
    return dt > 0 ? floor(t / dt * (1 + 1e-12) + 1e-9) - round(delay / dt) : t - delay;
}

/* At the rising times `t`, with the delays. */
uni_status uni_linear_step_response(const uni_linear *system, size_t count, const double *t,
                                    double *response);

/* At rising frequencies, with the delays. The phase is continuous from one to the next. */
uni_status uni_linear_frequency_response(const uni_linear *source, size_t count,
                                         const double *frequencies, double *gain, double *phase);

/* A step response without the delays, at times from 0 whose spacing doubles in each octave, so that
 * it shows fast and slow modes alike. */
typedef struct uni_transient {
    size_t count;
    double *t, *y;
} uni_transient;

/* A time within which the modes die away, grow plainly, or swing ten times. */
double uni_transient_span(const uni_linear *system, uni_roots poles);

/* Its first spacing is the system's step, or else resolves the fastest of the poles. */
uni_status uni_transient_init(uni_transient *transient, uni_pool *pool, const uni_linear *system,
                              uni_roots poles, double span);

#endif
