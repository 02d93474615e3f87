/* What a family must know of approx/strips_simd.h to choose that path. */
#ifndef UNI_APPROX_STRIPS_H
#define UNI_APPROX_STRIPS_H

enum {
    UNI_STRIP_OUTPUTS = 4 /* the most that it takes */
};

#endif
