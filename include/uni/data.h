/** @file
 * What a model learns from: recorded runs, or patterns, which are runs of a single step.
 */
#ifndef UNI_DATA_H
#define UNI_DATA_H

#include <uni/status.h>

UNI_BEGIN_DECLARATIONS

typedef struct uni_data uni_data;

/** What the time stamps count. Calendar stamps give a model its season. */
typedef enum uni_clock {
    UNI_CLOCK_PLAIN = 0,   /**< The user's own unit. */
    UNI_CLOCK_SECONDS = 1, /**< Seconds since 1970-01-01 00:00. */
    UNI_CLOCK_DAYS = 2,    /**< Days since 1970-01-01. */
    UNI_CLOCK_MONTHS = 3,  /**< Calendar months since 1970-01. */
    /** Mondays to Fridays since Thursday 1970-01-01. A holiday is a gap. */
    UNI_CLOCK_WORKING_DAYS = 4
} uni_clock;

/** An empty set with this many measured outputs (or states) and inputs. */
UNI_API uni_status uni_data_create(uni_data **data, size_t outputs, size_t inputs);

UNI_API void uni_data_free(uni_data *data);

/** Names an output. The defaults are "y1", "y2", ... */
UNI_API uni_status uni_data_set_output_name(uni_data *data, size_t index, const char *name);

/** Names an input. The defaults are "u1", "u2", ... */
UNI_API uni_status uni_data_set_input_name(uni_data *data, size_t index, const char *name);

/** Says what the stamps count and, unless `name` is NULL, what their column is called. */
UNI_API uni_status uni_data_set_clock(uni_data *data, uni_clock clock, const char *name);

/** Records that the log has a time column with this usual step, though its rows were given another
 * spacing. A model keeps it, so that a later log at another rate can be told from this one. */
UNI_API uni_status uni_data_set_unused_step(uni_data *data, double step);

/** Adds a run of `rows` samples, taken every `dt` from t = 0. Each row of a log is a column here:
 * `y` is outputs x rows and `u` inputs x rows, or NULL without inputs. NaN marks a missing value.
 * Nothing is learnt across two runs. */
UNI_API uni_status uni_data_add_run(uni_data *data, size_t rows, double dt, const double *y,
                                    size_t ldy, const double *u, size_t ldu);

/** Adds a run with its own strictly increasing stamps `t`, which may be uneven or have gaps. */
UNI_API uni_status uni_data_add_stamped_run(uni_data *data, size_t rows, const double *t,
                                            const double *y, size_t ldy, const double *u,
                                            size_t ldu);

/** Adds rows to the end of the latest run, so that a log can be passed as it arrives, or block by
 * block without a second copy of it all. The stamps `t` rise on from that run's last. */
UNI_API uni_status uni_data_continue_run(uni_data *data, size_t rows, const double *t,
                                         const double *y, size_t ldy, const double *u, size_t ldu);

/** Adds `count` single steps of `dt`: column j of `from` moves to column j of `to` under the
 * held input in column j of `u`. `from` and `to` share `ldy`. */
UNI_API uni_status uni_data_add_patterns(uni_data *data, size_t count, double dt,
                                         const double *from, const double *to, size_t ldy,
                                         const double *u, size_t ldu);

/** Adds `count` samples of a right-hand side, for the direct approach to f. They cannot be mixed
 * with runs or patterns. `y` and `dydt` share `ldy`. */
UNI_API uni_status uni_data_add_derivatives(uni_data *data, size_t count, const double *y,
                                            const double *dydt, size_t ldy, const double *u,
                                            size_t ldu);

/** The number of runs, patterns included. */
UNI_API size_t uni_data_run_count(const uni_data *data);

/** Run `index` as a (1 + outputs + inputs) x `*rows` matrix of t, y and u, or NULL if there is
 * no such run. Samples of a right-hand side have f below these. */
UNI_API const double *uni_data_run_values(const uni_data *data, size_t index, size_t *rows);

/** How `count` rising stamps are spaced: their usual step `*dt` (0 if there is none), the `*gaps`
 * of over one and a half such steps, and the other steps that differ from it, `*uneven`. */
UNI_API uni_status uni_stamps_spacing(size_t count, const double *t, double *dt, size_t *gaps,
                                      size_t *uneven);

/** Moves uneven stamps onto an even grid, with its gaps, if all lie near one: within the rounding
 * of their last decimal, as 0.033, 0.067 and 0.1 do, or within `jitter` steps, at most 0.25.
 * Otherwise they stay. `*moved` is the furthest that any went. Even steps open more methods to
 * uni_fit(). */
UNI_API uni_status uni_stamps_even_out(size_t count, double *t, double jitter, double *moved);

UNI_END_DECLARATIONS

#endif
