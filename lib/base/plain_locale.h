/* Numbers with a decimal point, whatever locale the host has chosen. */
#ifndef UNI_BASE_PLAIN_LOCALE_H
#define UNI_BASE_PLAIN_LOCALE_H

#include <locale.h>

static inline void uni_restore_locale(const locale_t *previous)
{
    freelocale(uselocale(*previous));
}

/* This thread uses the "C" locale until the scope ends. That locale is built in, so making it
 * allocates nothing and cannot fail. */
#define UNI_SCOPED_PLAIN_LOCALE(name)                                                              \
    __attribute__((cleanup(uni_restore_locale), unused)) const locale_t name =                     \
        uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))

#endif
