/* A model exported by libuni: the method 'narmax'.
 *
 *   y[0]  "y1", trained from 0.5 to 2
 *   y[1]  "y2", trained from 0.5 to 2
 *   u[0]  "u1", trained from -1 to 1
 *   u[1]  "u2", trained from -1 to 1
 */
#ifndef LOOP_H
#define LOOP_H

#include <stddef.h>

#define LOOP_STATES 10
#define LOOP_OUTPUTS 2
#define LOOP_INPUTS 2
#define LOOP_DT 0.1

#ifdef __cplusplus
extern "C" {
#endif

/* Under nvcc, the functions of one state are device functions too. */
#ifdef __CUDACC__
#define LOOP_CALLABLE __host__ __device__
#else
#define LOOP_CALLABLE
#endif

/* What a step tells. */
enum {
    LOOP_OK = 0,
    LOOP_OUTSIDE = 1, /* It was taken, but from outside the trained region. */
    LOOP_DIVERGED = 2 /* The state would not be finite, and is left as it was. */
};

/* The state x, the outputs y and the inputs u have the lengths above. Without inputs, u may be
 * null. These functions keep nothing between calls, so any thread may call them. */

/* Fills x from the outputs y. Lags assume a constant past. Latent states move from rest to give
 * those outputs, as nearly as they can. */
LOOP_CALLABLE void loop_start(double t, const double y[], const double u[], double x[]);

/* Advances x from t by LOOP_DT. u_next is the input at the end of the step; null means u. */
LOOP_CALLABLE int loop_step(double t, double x[], const double u[], const double u_next[]);

/* The same for `count` states, which are the columns of x, each under the input in its column of u.
 * With ldu 0, all have one input. `statuses` gets each one's, and may be null. Returns the worst.
 */
int loop_step_batch(double t, size_t count, double x[], size_t ldx, const double u[], size_t ldu,
                    unsigned char statuses[]);

/* The outputs at the state x. */
LOOP_CALLABLE void loop_output(double t, const double x[], const double u[], double y[]);

/* Puts measured outputs into x; NaN keeps the prediction. Latent states move to give them. */
LOOP_CALLABLE void loop_correct(double t, double x[], const double u[], const double y[]);

/* Whether this point lies in the trained region. */
LOOP_CALLABLE int loop_covers(double t, const double x[], const double u[]);

extern const char *const loop_output_names[LOOP_OUTPUTS + 1]; /* Each ends with a null. */
extern const char *const loop_input_names[LOOP_INPUTS + 1];

#define LOOP_COVARIANCES 4

#ifndef __CUDACC__
/* An extended Kalman filter. The caller owns it, and may copy it. */
typedef struct loop_observer {
    double x[LOOP_STATES], y[LOOP_OUTPUTS]; /* the estimate, and the outputs that it gives */
    double u[LOOP_INPUTS + 1], covariance[LOOP_COVARIANCES];
    int started, corrected;
} loop_observer;

/* Call it first. The next measurement starts the filter. */
void loop_observer_reset(loop_observer *self);

/* Sets the state at the next measurement, which then only corrects it. */
void loop_observer_set_state(loop_observer *self, const double x[]);

/* Takes one row of a log, LOOP_DT after the last: moves the estimate under the previous row's
 * input, and corrects it with y. In y, NaN marks a missing value; in u, it repeats the last one.
 * Returns LOOP_OK, or LOOP_DIVERGED and leaves the estimate as it was. */
int loop_observe(loop_observer *self, double t, const double y[], const double u[]);

/* The same in a control loop: `applied` is the input that was held since the previous call. */
int loop_observe_held(loop_observer *self, double t, const double y[], const double applied[]);
#endif

/* The controller takes 27952 bytes, and no other memory but the stack. */
#define LOOP_HORIZON 8
#define LOOP_ITERATIONS 50
#define LOOP_NUMBERS 3303
#define LOOP_BYTES 78
#define LOOP_CORE_BYTES 1280

typedef double loop_real;

/* What went wrong in a step of the controller, as bits. */
enum {
    LOOP_ALERT_MEASUREMENT = 1,      /* Not finite, or absurd: the prediction stood in for it. */
    LOOP_ALERT_SETPOINT_OUTSIDE = 2, /* A set-point is outside the trained region, or infinite. */
    LOOP_ALERT_UNREACHABLE = 4,      /* The limits do not allow the set-point to be held. */
    LOOP_ALERT_STATE_OUTSIDE = 8,    /* The plant is outside the trained region. */
    LOOP_ALERT_LIMIT = 16,           /* The best plan breaks a soft limit. */
    LOOP_ALERT_UNCONVERGED = 32,     /* The best plan so far was used. */
    LOOP_ALERT_FAILED = 64,          /* There is no new plan; the previous one was followed. */
    LOOP_ALERT_STALLED = 128         /* The loop stays short of a set-point. */
};

#ifndef __CUDACC__
/* A predictive controller, with all its memory. The caller owns it, and may copy it. */
typedef struct loop_controller {
    loop_real t;            /* of the next measurement; it starts at 0 */
    loop_observer observer; /* its x is the estimate of the state */
    loop_real numbers[LOOP_NUMBERS];
    unsigned char bytes[LOOP_BYTES], core[LOOP_CORE_BYTES];
} loop_controller;

/* Call it first. It forgets the state and the plan. */
void loop_reset(loop_controller *self);

/* The same, taking over from the inputs u without a bump. */
void loop_take_over(loop_controller *self, const loop_real *u);

/* Sets the state at the next measurement, which is taken as exact. */
void loop_set_state(loop_controller *self, const loop_real *x);

/* Call it every LOOP_DT with the measured outputs y, and hold the inputs u until the next call.
 * They are always finite and within their limits. `setpoint` has one value for each output, or NaN
 * for none; if it is null, the last one stands. Put each measured disturbance into its entry of u
 * before the call. Returns the alerts. */
unsigned loop_control(loop_controller *self, const loop_real *setpoint, const loop_real *y,
                      loop_real *u);

/* The same with set-points for the next `count` steps, one after another; the last is held. */
unsigned loop_follow(loop_controller *self, size_t count, const loop_real *path, const loop_real *y,
                     loop_real *u);
#endif

#ifdef __cplusplus
}
#endif

#endif
