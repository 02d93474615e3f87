# Writes the log of a simulated pendulum: stiffness 9.81, a drag of 0.15 omega |omega|, and noise.
# Usage: awk -f swing.awk > swing.csv
function uniform() { seed = (16807 * seed + 12345) % 2147483647; return seed / 2147483647 }

BEGIN {
    print "t,theta"
    theta = 2
    h = 0.0001
    for (k = 0; k < 500; k++) {
        printf "%.2f,%.4f\n", 0.03 * k, theta + 0.025 * (uniform() - uniform())
        for (i = 0; i < 300; i++) {
            theta += h / 2 * omega
            omega -= h * (9.81 * sin(theta) + 0.15 * omega * (omega < 0 ? -omega : omega))
            theta += h / 2 * omega
        }
    }
}
