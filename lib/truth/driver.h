/* Adaptive stepping along a field. This is the whole of what libuni asks of GSL. */
#ifndef UNI_TRUTH_DRIVER_H
#define UNI_TRUTH_DRIVER_H

#include "truth/radau.h"

typedef struct uni_driver uni_driver;

/* Called every few evaluations of f. If `interrupted` says so, the step fails at once. */
typedef struct uni_driver_poll {
    bool (*interrupted)(void *context);
    void *context;
} uni_driver_poll;

/* RK45 along the field, or Radau's method if one is given. Both must outlive the driver. */
uni_status uni_driver_create(uni_driver **driver, uni_field *field, uni_radau *radau,
                             uni_driver_poll poll);
void uni_driver_free(uni_driver *driver);

/* Forgets the past, so that results do not depend on what was integrated before. */
void uni_driver_restart(uni_driver *driver, double first_step);

/* Advances towards tau = 1 by at most about `steps` steps. False if no step is short enough. */
bool uni_driver_advance(uni_driver *driver, size_t steps, double *tau, double *y);

/* One step of RK45 with no control of the error. False if f fails. */
bool uni_driver_force(uni_driver *driver, double tau, double h, double *y);

#endif
