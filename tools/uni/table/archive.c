#include "table/archive.h"

#include "table/module.h"
#include "table/zip_module.h"

#include <strings.h>

enum {
    MOST_MEMBERS = 16384
};

typedef struct unpacking {
    archive *into;
    arena *memory;
    size_t left;
    bool too_large, too_many;
} unpacking;

static char *take_member(const char *name, uint64_t size, void *user)
{
    unpacking *state = user;
    state->too_large = size > state->left;
    state->too_many = state->into->count == MOST_MEMBERS;
    if (state->too_large || state->too_many)
        return NULL;
    state->left -= size;
    char *room = TAKE(state->memory, char, size + 1);
    APPEND(state->memory, state->into->members, state->into->count,
           (member){arena_printf(state->memory, "%s", name), {room, size}});
    return room;
}

bool archive_unpack(archive *unpacked, arena *memory, span bytes, const char *name)
{
    zip_unpacker *unpack = (zip_unpacker *)module_function("uni-zip.so", "zip_unpack_members");
    REQUIRE(unpack,
            "cannot read %s: this uni was built without libzip, or its module uni-zip.so is "
            "missing; save the data as CSV",
            name);
    *unpacked = (archive){.name = name, .limit = unpacked_limit(bytes.length)};
    unpacking state = {.into = unpacked, .memory = memory, .left = unpacked->limit};
    const char *complaint = unpack(bytes.start, bytes.length, take_member, &state);
    REQUIRE(!complaint, "cannot read %s: %s", name, complaint);
    REQUIRE(!state.too_many, "%s has more than the limit of %d members", name, MOST_MEMBERS);
    return !state.too_large || refuse_unpacked_size(name);
}

const member *archive_member(const archive *unpacked, const char *name)
{
    for (size_t i = 0; i < unpacked->count; i++)
        if (strcasecmp(unpacked->members[i].name, name) == 0)
            return &unpacked->members[i];
    return NULL;
}
