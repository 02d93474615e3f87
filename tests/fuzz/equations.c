/* An equation file is refused with a message, or its right-hand side can be called. */
#include "equations/equations.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    enum {
        MOST_CHANNELS = 1024
    };
    static double y[MOST_CHANNELS], u[MOST_CHANNELS], dydt[MOST_CHANNELS];
    SCOPED_ARENA(memory);
    equations parsed;
    uni_system *system = NULL;
    notices_silence();
    if (!equations_parse(&parsed, &memory, "fuzz.ode", (span){(const char *)bytes, length}) ||
        !equations_system(&system, &parsed)) {
        expect(failure_message()[0], "a refusal has a message");
        return 0;
    }
    expect(equations_rhs(0.5, y, u, dydt, &parsed) == 0, "the right-hand side runs");
    uni_system_free(system);
    return 0;
}
