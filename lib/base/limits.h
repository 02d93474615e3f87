/* Sizes past which input is refused. */
#ifndef UNI_BASE_LIMITS_H
#define UNI_BASE_LIMITS_H

enum {
    UNI_MAX_CHANNELS = 1024,    /* outputs or states, and again inputs */
    UNI_MAX_LAGS = 4096,        /* of one channel, and again its dead time */
    UNI_MAX_STATES = 8192,      /* the extended state of a whole model */
    UNI_MAX_COUNT = 2000000000, /* patterns, steps, iterations, units */
    UNI_MAX_DEGREE = 32,
    UNI_MAX_LAYERS = 16,
    UNI_MAX_STAGES = 16,
    UNI_MAX_SUBSTEPS = 1024,
    UNI_MAX_TERMS = 1 << 22, /* written on the way to one program */
    UNI_MAX_MEMBERS = 256,
    UNI_MAX_THREADS = 1024,
    UNI_MAX_NAME = 1024 /* bytes */
};

#endif
