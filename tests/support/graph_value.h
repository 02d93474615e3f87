#ifndef TESTS_SUPPORT_GRAPH_VALUE_H
#define TESTS_SUPPORT_GRAPH_VALUE_H

#include "approx/graph.h"

/* The last node's value, given the first's: the plain meaning of a graph, to check others by. */
uni_status uni_graph_evaluate(const uni_graph *graph, const double *input, double *result);

#endif
