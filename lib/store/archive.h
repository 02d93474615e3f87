/* One description of a structure serves both saving and loading.
 *
 * Each uni_serialise_*() call ties a variable to a key of a JSON object. When saving it only reads
 * the variable; when loading it checks the value and writes it. Like a pool, an archive is checked
 * once, at the end: after a failure the calls do nothing, and lists are empty. */
#ifndef UNI_STORE_ARCHIVE_H
#define UNI_STORE_ARCHIVE_H

#include "base/memory.h"

#include <jansson.h>

typedef struct uni_archive {
    bool loading;
    uni_status status;
    uni_pool *pool; /* lasts as long as the document */

    /* A file has one set of equations, which is compiled when it is first met. */
    const json_t *equation_source;
    const struct uni_equations *equations;
} uni_archive;

/* A value in the document, and the way to it. */
typedef struct uni_place {
    uni_archive *archive;
    uni_pool *pool; /* takes what is loaded here and below */
    json_t *value;
    const struct uni_place *parent;
    const char *key; /* NULL in a list */
    size_t index;
} uni_place;

static inline bool uni_place_is_sound(const uni_place *place)
{
    return place->archive->status == UNI_OK;
}

/* Whether the document is being loaded, and all is well so far. */
static inline bool uni_place_is_loading(const uni_place *place)
{
    return place->archive->loading && uni_place_is_sound(place);
}

/* Fails the archive, naming the place. */
void uni_place_refuse(const uni_place *place, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Makes another part of the library's refusal a fault of this place. True if all is well. */
bool uni_place_check(const uni_place *place, uni_status status);

/* For a key that may be absent: `wanted` when saving; when loading, whether it is there. */
bool uni_serialise_if(const uni_place *in, const char *key, bool wanted);

uni_place uni_serialise_object(const uni_place *in, const char *key);

/* A list of at most `limit` items, or of exactly `count`; and each of them, in order, as an object.
 */
uni_place uni_serialise_list(const uni_place *in, const char *key, size_t *count, size_t limit);
uni_place uni_serialise_list_of(const uni_place *in, const char *key, size_t count);
uni_place uni_serialise_item(const uni_place *list, size_t index);

/* When loading, points `*array_address` at zeroed room. True if all is well. */
bool uni_serialise_room(const uni_place *in, void *array_address, size_t count, size_t size);

void uni_serialise_flag(const uni_place *in, const char *key, bool *flag);
void uni_serialise_count(const uni_place *in, const char *key, size_t *count, size_t limit);
void uni_serialise_real(const uni_place *in, const char *key, double *real);
void uni_serialise_string(const uni_place *in, const char *key, const char **string, size_t limit);

/* A NULL string is left out. */
void uni_serialise_optional_string(const uni_place *in, const char *key, const char **string,
                                   size_t limit);

/* Exactly `count` reals, in an array that exists. */
void uni_serialise_reals(const uni_place *in, const char *key, double *reals, size_t count);

/* Exactly `count` reals, in an array that loading allocates. A NULL array is left out. */
void uni_serialise_optional_reals(const uni_place *in, const char *key, double **reals,
                                  size_t count);

/* Arrays of any length, which loading allocates. */
void uni_serialise_real_list(const uni_place *in, const char *key, double **reals, size_t *count);
void uni_serialise_count_list(const uni_place *in, const char *key, size_t **counts, size_t *count);

/* An enumeration, by name; `name` gives NULL for a number that has none. */
typedef const char *(*uni_namer)(unsigned number);
#define UNI_DEFINE_NAMER(function, ...)                                                            \
    static const char *function(unsigned number)                                                   \
    {                                                                                              \
        static const char *const names[] = {__VA_ARGS__};                                          \
        return number < UNI_COUNT(names) ? names[number] : NULL;                                   \
    }

void uni_serialise_name(const uni_place *in, const char *key, unsigned *number, uni_namer name);
#define UNI_SERIALISE_NAME(in, key, enumeration, name)                                             \
    uni_serialise_name((in), (key), (unsigned *)(enumeration), (name))

#endif
