/* A model of every kind, each stable, with random weights and nothing trained. */
#ifndef TESTS_SUPPORT_ZOO_H
#define TESTS_SUPPORT_ZOO_H

#include <uni/custom.h>

enum {
    ZOO_OUTPUTS = 2,
    ZOO_MAX_INPUTS = 2,
    ZOO_MAX_STATES = 128
};

int zoo_size(void);
const char *zoo_name(int index);

/* The caller frees it. */
uni_model *zoo_model(int index);
uni_model *zoo_model_named(const char *name);
uni_model *zoo_model_with(const uni_custom *custom);

/* The inputs at step k. They leave the trained region now and then. */
void zoo_inputs(size_t k, double u[ZOO_MAX_INPUTS]);

#endif
