/* One step of the Radau IIA method with five stages: order 9, and L-stable. */
#ifndef UNI_TRUTH_RADAU_H
#define UNI_TRUTH_RADAU_H

#include "truth/field.h"

enum {
    UNI_RADAU_STAGES = 5,
    UNI_RADAU_ESTIMATE_ORDER = 5
};

typedef struct uni_radau {
    uni_field *field;
    /* Entry [i][j]: what stage j's increment adds to h times the slope at node i; node 0 is the
     * start of the step. */
    double differences[UNI_RADAU_STAGES + 1][UNI_RADAU_STAGES];
    double *jacobian;
    double *increments, *residuals; /* states x stages */
    double *point;
    double _Complex *factors, *solution;
    int *pivots;
} uni_radau;

void uni_radau_init(uni_radau *radau, uni_pool *pool, uni_field *field);

/* Advances y by h, given the slope there, and estimates the error. False, with y as it was, if
 * Newton's method fails or f does: a shorter step may work. */
bool uni_radau_step(uni_radau *radau, double tau, double h, const double *slope, double *y,
                    double *end_slope, double *error);

#endif
