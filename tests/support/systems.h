/* Systems that many suites use, each with its box. The caller frees them. */
#ifndef TESTS_SUPPORT_SYSTEMS_H
#define TESTS_SUPPORT_SYSTEMS_H

#include <uni/system.h>

int pendulum_rhs(double t, const double y[], double dydt[], void *user);
int driven_pendulum_rhs(double t, const double y[], const double u[], double dydt[], void *user);
int van_der_pol_rhs(double t, const double y[], double dydt[], void *user);

uni_system *pendulum_system(void);
uni_system *driven_pendulum_system(void);
uni_system *van_der_pol_system(void);

#endif
