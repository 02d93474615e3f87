#include "systems.h"

#include "suite.h"

int pendulum_rhs(double t, const double y[], double dydt[], void *user)
{
    return driven_pendulum_rhs(t, y, (const double[]){0}, dydt, user);
}

int driven_pendulum_rhs(double t, const double y[], const double u[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = -9.81 * sin(y[0]) + u[0];
    return 0;
}

int van_der_pol_rhs(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = y[1];
    dydt[1] = (1 - y[0] * y[0]) * y[1] - y[0];
    return 0;
}

uni_system *pendulum_system(void)
{
    uni_system *system = NULL;
    assert_ok(uni_system_create(&system, 2, pendulum_rhs, NULL));
    assert_ok(uni_system_set_state(system, 0, "theta", -M_PI / 2, M_PI / 2));
    assert_ok(uni_system_set_state(system, 1, "omega", -3, 3));
    return system;
}

uni_system *driven_pendulum_system(void)
{
    uni_system *system = NULL;
    assert_ok(uni_system_create_driven(&system, 2, 1, driven_pendulum_rhs, NULL));
    assert_ok(uni_system_set_state(system, 0, "theta", -2, 2));
    assert_ok(uni_system_set_state(system, 1, "omega", -6, 6));
    assert_ok(uni_system_set_input(system, 0, "torque", -2, 2));
    return system;
}

uni_system *van_der_pol_system(void)
{
    uni_system *system = NULL;
    assert_ok(uni_system_create(&system, 2, van_der_pol_rhs, NULL));
    assert_ok(uni_system_set_state(system, 0, "x", -3, 3));
    assert_ok(uni_system_set_state(system, 1, "v", -3.5, 3.5));
    return system;
}
