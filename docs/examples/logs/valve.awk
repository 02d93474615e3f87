# Writes the log of a simulated process: a saturating valve, 12 s of dead time, two lags and noise.
# With dirty=1 the sensor has a spike and a dropout.
# Usage: awk -v seed=1 [-v dirty=1] -f valve.awk > valve.csv
function uniform() { seed = (16807 * seed + 12345) % 2147483647; return seed / 2147483647 }

BEGIN {
    print "t,valve,level"
    for (t = 0; t < 600; t++) {
        if (t % 15 == 0) opening = 100 * uniform()
        valve[t] = opening
        reading = level + 0.06 * (uniform() - uniform())
        if (dirty && t == 140) reading = 9
        if (dirty && t >= 410 && t < 425) reading = -9999
        printf "%d,%.1f,%.3f\n", t, opening, reading
        flow += (2 / (1 + exp(4 - valve[t < 12 ? 0 : t - 12] / 12)) - flow) / 3
        level += (flow - level) / 8
    }
}
