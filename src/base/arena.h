/* arena.h: memory that is freed all at once.
 *
 * Allocation never fails: running out of memory ends the process, here and nowhere else.
 * An arena belongs to one thread at a time. */
#ifndef AAT_BASE_ARENA_H
#define AAT_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);

/* Accepts NULL. */
void arena_destroy(Arena *arena);

/* Frees everything in the arena, but keeps some memory so that the next use is quick. */
void arena_reset(Arena *arena);

/* Zeroed, and aligned for pointers, 64-bit integers and doubles. */
void *arena_alloc(Arena *arena, size_t size);

/* Like arena_alloc, but not zeroed. */
void *arena_alloc_raw(Arena *arena, size_t size);

/* Zeroed room for `count` items. */
void *arena_alloc_array(Arena *arena, size_t count, size_t item_size);

void *arena_duplicate(Arena *arena, const void *bytes, size_t size);

/* Enlarges `old` (which may be NULL), in place where it can. The added bytes are not zeroed. */
void *arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size);

/* Gives back the end of `bytes`, if that is the newest allocation. Returns whether it was. */
bool arena_shrink(Arena *arena, void *bytes, size_t old_size, size_t new_size);

/* Calls `release(resource)` when the arena is reset or destroyed, newest first. For what a
 * library allocates on behalf of an object that lives in the arena. */
void arena_defer(Arena *arena, void (*release)(void *resource), void *resource);

/* Destroys `other` when the arena is reset or destroyed. */
void arena_adopt(Arena *arena, Arena *other);

/* The bytes that the arena holds, for enforcing limits. */
size_t arena_size(const Arena *arena);

/* Ends the process with exit status 2. For the few callers of malloc and of library allocators. */
_Noreturn void out_of_memory(void);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc_array((arena), (count), sizeof(Type)))

#endif
