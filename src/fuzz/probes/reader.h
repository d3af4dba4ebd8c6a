/* reader.h: finds the read-only nodes that show what a target works on. */
#ifndef AAT_FUZZ_PROBES_READER_H
#define AAT_FUZZ_PROBES_READER_H

#include "fuzz/target.h"

/* Where one input of a reader comes from: a literal, or an output or input of a step. */
typedef struct {
    const char *input;
    const Value *literal;
    const Step *step;
    const char *name;
    bool is_input;
} ReaderFeed;

typedef struct {
    Step step; /* only `id` and `node` */
    LIST(ReaderFeed) feeds;
} Reader;

/* Each may be NULL. */
struct Readers {
    const Reader *existing; /* of the resource that is there before the target is sent */
    const Reader *created;  /* of the one that the target makes */
    const Reader *listing;  /* of the collection that it posts to, if `existing` is NULL */
};

/* The block's `readback` node, else the nodes whose paths lie closest to the target's. */
const Readers *readers_find(Arena *arena, const Target *target);

typedef LIST(const Reader *) ReaderList;

/* The GETs of the target's own path and of those that lead to it, the nearest first: for a comment,
 * the comment, the comments, the post and the posts. The target is not among them. */
ReaderList readers_above(Arena *arena, const Target *target);

/* `own` stands for the target's result, and may be NULL for a reader of an existing resource.
 * NULL if an input cannot be found. */
const Value *reader_inputs(Arena *arena, const Reader *reader, const Scope *scope,
                           const StepResult *own);

#endif
