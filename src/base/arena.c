#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Under AddressSanitizer, unused space is poisoned and allocations are kept apart, so that it
 * sees overruns inside an arena. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_POISONS)
#include <sanitizer/asan_interface.h>
#define POISON(bytes, size) ASAN_POISON_MEMORY_REGION(bytes, size)
#define UNPOISON(bytes, size) ASAN_UNPOISON_MEMORY_REGION(bytes, size)
#define GAP 8
#else
#define POISON(bytes, size) ((void)0)
#define UNPOISON(bytes, size) ((void)0)
#define GAP 0
#endif

enum {
    ALIGNMENT = 8,
    /* Thousands of arenas hold next to nothing, and malloc is quickest below a kilobyte. */
    FIRST_BLOCK = 1000,
    SECOND_BLOCK = 4 * 1024,
    LARGEST_BLOCK = 256 * 1024,
    /* An allocation past this has a block to itself, so that no half-used block is left behind. */
    OWN_BLOCK_FROM = 64 * 1024,
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size;
    char bytes[];
} ArenaBlock;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *resource);
    void *resource;
} Deferred;

struct Arena {
    char *cursor;
    size_t room;
    ArenaBlock *blocks; /* the one in use first, which is also the largest */
    ArenaBlock *own_blocks;
    Deferred *deferred;
    size_t size;
};

_Noreturn void out_of_memory(void) {
    fputs("aat: out of memory\n", stderr);
    _exit(2);
}

static size_t padded(size_t size) {
    if (size > SIZE_MAX / 2)
        out_of_memory();
    return (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static ArenaBlock *block_add(Arena *arena, ArenaBlock **list, size_t size) {
    ArenaBlock *block = malloc(sizeof(ArenaBlock) + size);
    if (!block)
        out_of_memory();
    block->next = *list;
    block->size = size;
    *list = block;
    arena->size += size;
    return block;
}

static void blocks_free(ArenaBlock *block) {
    while (block) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
}

static void start_block(Arena *arena) {
    arena->cursor = arena->blocks->bytes;
    arena->room = arena->blocks->size;
    POISON(arena->cursor, arena->room);
}

Arena *arena_create(void) {
    Arena *arena = calloc(1, sizeof(Arena));
    if (!arena)
        out_of_memory();
    block_add(arena, &arena->blocks, FIRST_BLOCK);
    start_block(arena);
    return arena;
}

void arena_reset(Arena *arena) {
    for (Deferred *deferred = arena->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->resource);
    arena->deferred = NULL;
    blocks_free(arena->own_blocks);
    arena->own_blocks = NULL;
    blocks_free(arena->blocks->next);
    arena->blocks->next = NULL;
    arena->size = arena->blocks->size;
    start_block(arena);
}

void arena_destroy(Arena *arena) {
    if (!arena)
        return;
    arena_reset(arena);
    free(arena->blocks);
    free(arena);
}

void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t needed = padded(size);
    if (size > OWN_BLOCK_FROM)
        return block_add(arena, &arena->own_blocks, size)->bytes;
    if (needed > arena->room) {
        size_t block_size =
            arena->blocks->size < SECOND_BLOCK ? SECOND_BLOCK / 2 : arena->blocks->size;
        do
            block_size *= 2;
        while (block_size < needed);
        block_add(arena, &arena->blocks, block_size < LARGEST_BLOCK ? block_size : LARGEST_BLOCK);
        start_block(arena);
    }
    char *bytes = arena->cursor;
    arena->cursor += needed;
    arena->room -= needed;
    UNPOISON(bytes, size);
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_alloc_array(Arena *arena, size_t count, size_t item_size) {
    if (item_size != 0 && count > SIZE_MAX / item_size)
        out_of_memory();
    return arena_alloc(arena, count * item_size);
}

void *arena_duplicate(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc_raw(arena, size);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

static bool is_newest(const Arena *arena, const char *bytes, size_t size) {
    return (uintptr_t)bytes + padded(size) == (uintptr_t)arena->cursor;
}

static bool grow_in_place(Arena *arena, char *old, size_t old_size, size_t new_size) {
    size_t extra = padded(new_size) - padded(old_size);
    if (!is_newest(arena, old, old_size) || new_size > OWN_BLOCK_FROM || extra > arena->room)
        return false;
    arena->cursor += extra;
    arena->room -= extra;
    UNPOISON(old, new_size);
    return true;
}

void *arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size) {
    if (!old)
        return arena_alloc_raw(arena, new_size);
    if (new_size <= old_size || grow_in_place(arena, old, old_size, new_size))
        return old;
    return memcpy(arena_alloc_raw(arena, new_size), old, old_size);
}

bool arena_shrink(Arena *arena, void *bytes, size_t old_size, size_t new_size) {
    if (old_size > OWN_BLOCK_FROM || !is_newest(arena, bytes, old_size))
        return false;
    size_t freed = padded(old_size) - padded(new_size);
    arena->cursor -= freed;
    arena->room += freed;
    POISON((char *)bytes + new_size, old_size - new_size);
    return true;
}

void arena_defer(Arena *arena, void (*release)(void *resource), void *resource) {
    Deferred *deferred = ARENA_NEW(arena, Deferred);
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
}

static void release_adopted(void *other) {
    arena_destroy(other);
}

void arena_adopt(Arena *arena, Arena *other) {
    arena_defer(arena, release_adopted, other);
}

size_t arena_size(const Arena *arena) {
    return arena->size;
}
