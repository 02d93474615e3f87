#include "functions.h"

#include "kernel/vector.h"

#define OVER_ARRAY(name)                                                                           \
    static void array_##name(size_t count, const double *x, double *y)                             \
    {                                                                                              \
        for (size_t i = 0; i < count; i += UNI_WIDTH)                                              \
            uni_store(y + i, uni_vector_##name(uni_load(x + i)));                                  \
    }

OVER_ARRAY(exp)
OVER_ARRAY(tanh)
OVER_ARRAY(logistic)

const vector_functions UNI_PER_ISA(functions) = {array_exp, array_tanh, array_logistic};
