/* Failing with a message. */
#ifndef UNI_BASE_STATUS_H
#define UNI_BASE_STATUS_H

#include <stdbool.h>
#include <uni/status.h>

enum {
    UNI_MESSAGE_SIZE = 512
};

/* Exported for libuni-export alone, under a version that changes with each release. */
#define UNI_COMPANION_API UNI_API

/* Sets this thread's message. Its arguments may include uni_last_error(), to add context. */
UNI_COMPANION_API void uni_set_message(const char *format, ...)
    __attribute__((format(printf, 1, 2), cold));

#define UNI_FAIL(status, ...) (uni_set_message(__VA_ARGS__), (status))

/* Passes a failure up. */
#define UNI_TRY(call)                                                                              \
    do {                                                                                           \
        const uni_status uni_tried = (call);                                                       \
        if (uni_tried != UNI_OK)                                                                   \
            return uni_tried;                                                                      \
    } while (0)

/* Refuses an argument unless the condition holds. */
#define UNI_REQUIRE(condition, ...)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return UNI_FAIL(UNI_ERR_ARGUMENT, __VA_ARGS__);                                        \
    } while (0)

#define UNI_REQUIRE_GIVEN(pointer)                                                                 \
    UNI_REQUIRE((pointer) != NULL, "%s: '%s' is NULL", __func__, #pointer)

#endif
