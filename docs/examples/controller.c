/* An exported controller in a sampling loop. A few lines of Euler's method stand in for the heater.
 */
#include "loop.h"

#include <stdio.h>

static loop_real element = 20, vessel = 20;

static loop_real read_thermometer(void)
{
    return vessel;
}

static void heat_for_a_second(loop_real power)
{
    for (int i = 0; i < 100; i++) {
        const loop_real flow = element - vessel, loss = vessel - 20;
        element += (60 * power - flow) / 500;
        vessel += (flow - loss - loss * loss / 200) / 1200;
    }
}

static loop_controller controller;

int main(void)
{
    const loop_real setpoint = 50;
    loop_reset(&controller);
    for (int second = 0; second < 200; second++) {
        const loop_real y = read_thermometer();
        loop_real power = 0;
        if (loop_control(&controller, &setpoint, &y, &power) & LOOP_ALERT_FAILED)
            return 1;
        heat_for_a_second(power);
    }
    printf("vessel = %.2f\n", (double)vessel);
    return vessel < 49.9F || vessel > 50.1F;
}
