/** @file
 * A known system y' = f(t, y, u), and the box or the paths on which it is studied.
 */
#ifndef UNI_SYSTEM_H
#define UNI_SYSTEM_H

#include <uni/status.h>

UNI_BEGIN_DECLARATIONS

/** A right-hand side as GSL takes it. Returns 0 on success. It is called from several threads
 * at once only if you ask for threads. */
typedef int (*uni_rhs)(double t, const double y[], double dydt[], void *user);

/** A right-hand side with inputs. */
typedef int (*uni_driven_rhs)(double t, const double y[], const double u[], double dydt[],
                              void *user);

/** A right-hand side that takes `count` points at once: `t` has a time for each, `y` and `dydt` are
 * states x count, and `u` is inputs x count. */
typedef int (*uni_batch_rhs)(size_t count, const double t[], const double y[], const double u[],
                             double dydt[], void *user);

/** Writes [df/dy df/du], of states x (states + inputs), into a matrix of zeros. Returns 0 on
 * success. */
typedef int (*uni_rhs_jacobian)(double t, const double y[], const double u[], double jacobian[],
                                void *user);

typedef struct uni_system uni_system;

/** A system without inputs. */
UNI_API uni_status uni_system_create(uni_system **system, size_t states, uni_rhs rhs, void *user);

/** A system with inputs. */
UNI_API uni_status uni_system_create_driven(uni_system **system, size_t states, size_t inputs,
                                            uni_driven_rhs rhs, void *user);

/** A system whose right-hand side takes many points at once. Batches and training then call it once
 * for each block of states. */
UNI_API uni_status uni_system_create_batched(uni_system **system, size_t states, size_t inputs,
                                             uni_batch_rhs rhs, void *user);

/** A system from the `length` bytes of an equation file, in UTF-8. It has its names, its ranges and
 * an exact Jacobian, and a model of it is saved and exported whole. Messages call the text `name`,
 * which may be NULL. A mistake gives UNI_ERR_FORMAT, with its line and column. */
UNI_API uni_status uni_system_from_text(uni_system **system, const char *text, size_t length,
                                        const char *name);

/** The same from a file, of at most 4 MB. */
UNI_API uni_status uni_system_load(uni_system **system, const char *path);

/** The equations of `source`, with other values for `count` of their `param` constants. Constants
 * and ranges that the text defines by those follow them. A `param` with a range then ceases to be
 * an input. */
UNI_API uni_status uni_system_with_constants(uni_system **system, const uni_system *source,
                                             size_t count, const char *const *names,
                                             const double *values);

UNI_API void uni_system_free(uni_system *system);

/** Names a state and gives its range, which learning over a box needs. A NULL name keeps "y1",
 * "y2", ... */
UNI_API uni_status uni_system_set_state(uni_system *system, size_t index, const char *name,
                                        double low, double high);

/** The same for an input; the default names are "u1", "u2", ... */
UNI_API uni_status uni_system_set_input(uni_system *system, size_t index, const char *name,
                                        double low, double high);

/** The same for an input that stays constant along a path, as a `param` with a range does. */
UNI_API uni_status uni_system_set_parameter(uni_system *system, size_t index, const char *name,
                                            double low, double high);

/** Names a channel, and gives it no range. The states count from 0, and the inputs follow. */
UNI_API uni_status uni_system_set_name(uni_system *system, size_t channel, const char *name);

/** Where a state's paths start: at a value, if `low` equals `high`, or anywhere between. A state
 * without a start begins anywhere in its range. */
UNI_API uni_status uni_system_set_start(uni_system *system, size_t index, double low, double high);

/** For how long paths run. uni_learn() then covers the states that they reach, to a tolerance, and
 * only inputs need ranges. */
UNI_API uni_status uni_system_set_span(uni_system *system, double span);

/** Declares that f depends on t, over this range. Learning refuses an f that depends on t without
 * it. */
UNI_API uni_status uni_system_set_time(uni_system *system, double low, double high);

/** Gives a C right-hand side its Jacobian, which is called with the same `user`. Without one, or
 * where it fails or is not finite, derivatives are found by differences. NULL removes it. */
UNI_API uni_status uni_system_set_jacobian(uni_system *system, uni_rhs_jacobian jacobian);

UNI_API size_t uni_system_state_count(const uni_system *system);
UNI_API size_t uni_system_input_count(const uni_system *system);

/** The name of a state or of an input, or NULL past the last. Its range is written unless `low` and
 * `high` are NULL, and is infinite if it has none. */
UNI_API const char *uni_system_state(const uni_system *system, size_t index, double *low,
                                     double *high);
UNI_API const char *uni_system_input(const uni_system *system, size_t index, double *low,
                                     double *high);

/** The same for the time: "t", or NULL if f does not depend on it. */
UNI_API const char *uni_system_time(const uni_system *system, double *low, double *high);

/** The same for a state's starts: its name, or NULL if it has none. */
UNI_API const char *uni_system_start(const uni_system *system, size_t index, double *low,
                                     double *high);

/** 0 if it has none. */
UNI_API double uni_system_span(const uni_system *system);

/** The name of input `index` if it stays constant, or else NULL; and, unless `guess` is NULL, the
 * guess of its value in the equations, or NaN. */
UNI_API const char *uni_system_parameter(const uni_system *system, size_t index, double *guess);

/** The name of a constant `param`, or NULL past the last; and its value, unless `value` is
 * NULL. */
UNI_API const char *uni_system_constant(const uni_system *system, size_t index, double *value);

/** The name of an `output` line, or NULL past the last. */
UNI_API const char *uni_system_output(const uni_system *system, size_t index);

/** The input of a `delay(input, time)`, or NULL past the last; and, unless `time` is NULL, its
 * time: NaN if that depends on a parameter. uni_system_evaluate() takes each input as it is now. */
UNI_API const char *uni_system_delay(const uni_system *system, size_t index, double *time);

/** f at `count` points, laid out as for a uni_batch_rhs; `t` may be NULL for 0. Unless `jacobians`
 * is NULL, it gets [df/dy df/du] at each: states x (states + inputs) x count. */
UNI_API uni_status uni_system_evaluate(const uni_system *system, size_t count, const double *t,
                                       const double *y, const double *u, double *dydt,
                                       double *jacobians);

/** Marks with 1 the entries of [df/dy df/du] that can differ from zero: all of them, for a C
 * function. `count` is their number, states x (states + inputs). */
UNI_API uni_status uni_system_sparsity(const uni_system *system, size_t count,
                                       unsigned char *pattern);

struct uni_options;

/** As uni_options_set_known_part(), with a whole system as the known part. Equations are saved and
 * exported with the model; a C function is bound again under the name "system". */
UNI_API uni_status uni_options_set_known_system(struct uni_options *options,
                                                const uni_system *system);

UNI_END_DECLARATIONS

#endif
