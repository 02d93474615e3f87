/* Seeded points of the unit cube, each computed from its index alone. */
#ifndef UNI_TRUTH_SEQUENCE_H
#define UNI_TRUTH_SEQUENCE_H

#include "base/random.h"
#include "data/signals.h"

#include <uni/options.h>

/* Past so many coordinates, space-filling gains nothing over chance. */
enum {
    UNI_FILLED_COORDINATES = 10
};

/* The leading coordinates of point i are frac(shift + i * advance), in units of 2^-64. Like Sobol's
 * and Halton's, that sequence has strides that lie along a few lines. So the indices are shuffled
 * in short blocks: a prefix keeps its points, and a stride takes a fair sample of them. */
typedef struct uni_sequence {
    uint64_t seed;
    size_t filled;
    uint64_t shifts[UNI_FILLED_COORDINATES], advances[UNI_FILLED_COORDINATES];
} uni_sequence;

uni_sequence uni_sequence_make(uni_sampling sampling, size_t coordinates, uint64_t seed);

/* One point, drawn a coordinate at a time. */
typedef struct uni_draw {
    const uni_sequence *sequence;
    uint64_t index;
    size_t coordinate;
    uni_random random;
} uni_draw;

/* Attempt 0 is the sequence's own point; later ones are random stand-ins for it. */
uni_draw uni_sequence_point(const uni_sequence *sequence, uint64_t index, size_t attempt);
double uni_draw_next(uni_draw *draw, uni_range range);

#endif
