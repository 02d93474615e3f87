/* The names of methods, families and stops, as the command and the model file spell them. */
#include "base/numbers.h"
#include "base/status.h"

#include <stdio.h>
#include <strings.h>
#include <uni/options.h>

static const char *const method_names[] = {
    NULL,   "mean",    "narmax", "euler", "midpoint", "heun3", "kutta3", "rk4",
    "rk45", "tableau", "ab1",    "ab2",   "ab3",      "ab4",   "abm1",   "abm2",
    "abm3", "abm4",    "am1",    "am2",   "am3",      "am4"};
static const char *const family_names[] = {NULL,  "mlp",        "rbf",    "wavelet", "fuzzy",
                                           "svr", "polynomial", "linear", "custom"};
static const char *const stop_names[] = {"none",       "target", "converged",
                                         "validation", "budget", "cancelled"};

const char *uni_method_name(uni_method method)
{
    return (size_t)method < UNI_COUNT(method_names) ? method_names[method] : NULL;
}

const char *uni_family_name(uni_family family)
{
    return (size_t)family < UNI_COUNT(family_names) ? family_names[family] : NULL;
}

const char *uni_stop_name(uni_stop stop)
{
    return (size_t)stop < UNI_COUNT(stop_names) ? stop_names[stop] : NULL;
}

/* Entry 0 of `names` is the automatic choice, which has no name. */
static uni_status find(size_t *index, const char *name, const char *what, const char *const *names,
                       size_t count)
{
    UNI_REQUIRE_GIVEN(name);
    char offer[UNI_MESSAGE_SIZE] = "";
    for (*index = 1; *index < count; ++*index) {
        if (strcasecmp(name, names[*index]) == 0)
            return UNI_OK;
        const size_t length = strlen(offer);
        (void)snprintf(offer + length, sizeof offer - length, "%s%s", length ? ", " : "",
                       names[*index]);
    }
    return UNI_FAIL(UNI_ERR_ARGUMENT, "unknown %s '%.100s'; choose from %s", what, name, offer);
}

uni_status uni_method_from_name(uni_method *method, const char *name)
{
    UNI_REQUIRE_GIVEN(method);
    size_t index = 0;
    UNI_TRY(find(&index, name, "method", method_names, UNI_COUNT(method_names)));
    *method = (uni_method)index;
    return UNI_OK;
}

uni_status uni_family_from_name(uni_family *family, const char *name)
{
    UNI_REQUIRE_GIVEN(family);
    size_t index = 0;
    UNI_TRY(find(&index, name, "approximator", family_names, UNI_COUNT(family_names)));
    *family = (uni_family)index;
    return UNI_OK;
}
