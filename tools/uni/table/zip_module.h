/* The module that unpacks zip archives. libzip brings a cryptographic library with it. */
#ifndef TABLE_ZIP_MODULE_H
#define TABLE_ZIP_MODULE_H

#include <stddef.h>
#include <stdint.h>

/* Is told of a member. Returns room for its bytes, or NULL to stop. */
typedef char *zip_taker(const char *name, uint64_t size, void *user);

/* Hands over each member. Returns NULL, or what is wrong with the archive. */
typedef const char *zip_unpacker(const char *bytes, size_t length, zip_taker *take, void *user);

zip_unpacker zip_unpack_members;

#endif
