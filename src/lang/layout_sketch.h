/* layout_sketch.h: a text with every block written out once and every placeholder as one byte,
 * which layout*.c read as they would a real request. Private to src/lang. */
#ifndef AAT_LANG_LAYOUT_SKETCH_H
#define AAT_LANG_LAYOUT_SKETCH_H

#include "lang/layout.h"
#include "lang/text.h"

/* A field while the list of them still grows. */
typedef struct Draft {
    LayoutField field;
    size_t index;
    size_t start;               /* of its value, in the sketch */
    const struct Draft *parent; /* in JSON; NULL for a member of the root */
} Draft;

typedef struct Block {
    const Tag *tag;
    struct Block *parent;
    size_t start;
    bool has_slot;
} Block;

/* A run of literal text, or one placeholder. */
typedef struct {
    const Tag *tag;
    Block *block; /* the innermost, or NULL */
    size_t start;
} Stroke;

typedef struct {
    LayoutSlot slot;
    const Draft *draft;
} DraftSlot;

typedef struct {
    Arena *arena;
    Layout *layout;
    LIST(Draft *) drafts;
    LIST(DraftSlot) slots;
    Map conditions;
} LayoutBuilder;

typedef struct {
    LayoutBuilder *builder;
    String text;
    LIST(Stroke) strokes;
    LIST(Block *) iterations;
    Location location;
} Sketch;

Sketch sketch_create(LayoutBuilder *builder, const Text *text);

/* `offset` must be inside the text. */
Stroke *sketch_stroke(const Sketch *sketch, size_t offset);

bool sketch_is_literal(const Sketch *sketch, size_t start, size_t end);

/* Adds a field, which the caller may go on filling in. */
Draft *sketch_add_field(Sketch *sketch, LayoutField field, size_t start);

/* Takes [start, end) as the scalar value of `draft`, which may be NULL, and adds its slots. `model`
 * gives them their place and flags. */
void sketch_add_value(Sketch *sketch, Draft *draft, size_t start, size_t end, LayoutSlot model);

/* Adds a slot for each iteration that has none yet. */
void sketch_finish(Sketch *sketch, Place place);

/* Adds the fields and slots of a JSON body. Returns whether it is one complete object. */
bool sketch_read_json(Sketch *sketch);

#endif
