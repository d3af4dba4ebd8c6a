#include "lang/layout_sketch.h"

/* Any byte that means nothing in a URL or in JSON will do. */
#define PLACEHOLDER 'x'

static void note_conditions(LayoutBuilder *builder, const Tag *tag) {
    for (size_t i = 0; i < tag->keys.count; i++)
        if (map_put_text(builder->arena, &builder->conditions, tag->keys.items[i], NULL))
            LIST_PUSH(builder->arena, &builder->layout->conditions, tag->keys.items[i]);
}

static void draw(Sketch *sketch, Buffer *out, const Tags *tags, Block *parent) {
    Arena *arena = sketch->builder->arena;
    LIST_EACH (const Tag, tag, tags) {
        if (tag->kind != TAG_CONDITIONAL && tag->kind != TAG_ITERATION) {
            LIST_PUSH(arena, &sketch->strokes, (Stroke){tag, parent, out->length});
            if (tag->kind == TAG_LITERAL)
                buffer_add(out, tag->text);
            else
                buffer_add_byte(out, PLACEHOLDER);
            continue;
        }
        Block *block = ARENA_NEW(arena, Block);
        *block = (Block){tag, parent, out->length};
        if (tag->kind == TAG_ITERATION)
            LIST_PUSH(arena, &sketch->iterations, block);
        else
            note_conditions(sketch->builder, tag);
        draw(sketch, out, &tag->content, block);
    }
}

Sketch sketch_create(LayoutBuilder *builder, const Text *text) {
    Sketch sketch = {builder, .location = text->location};
    Buffer out = {.arena = builder->arena};
    draw(&sketch, &out, &text->tags, NULL);
    sketch.text = buffer_string(&out);
    return sketch;
}

Stroke *sketch_stroke(const Sketch *sketch, size_t offset) {
    size_t low = 0, high = sketch->strokes.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (sketch->strokes.items[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    return &sketch->strokes.items[low];
}

bool sketch_is_literal(const Sketch *sketch, size_t start, size_t end) {
    if (start >= end)
        return true;
    const Stroke *last = sketch_stroke(sketch, end - 1);
    for (const Stroke *stroke = sketch_stroke(sketch, start); stroke <= last; stroke++)
        if (stroke->tag->kind != TAG_LITERAL)
            return false;
    return true;
}

Draft *sketch_add_field(Sketch *sketch, LayoutField field, size_t start) {
    LayoutBuilder *builder = sketch->builder;
    Draft *draft = ARENA_NEW(builder->arena, Draft);
    *draft = (Draft){field, builder->drafts.count, start};
    LIST_PUSH(builder->arena, &builder->drafts, draft);
    return draft;
}

static void add_slot(Sketch *sketch, LayoutSlot slot, const Block *block, const Draft *draft) {
    for (; block; block = block->parent) {
        bool conditional = block->tag->kind == TAG_CONDITIONAL;

        slot.in_conditional |= conditional;
        slot.in_own_conditional |= conditional && names_contain(&block->tag->keys, slot.input);
    }
    slot.location = sketch->location;
    LIST_PUSH(sketch->builder->arena, &sketch->builder->slots, (DraftSlot){slot, draft});
}

static void add_iteration_slot(Sketch *sketch, Block *block, Place place, const Draft *draft) {
    if (block->has_slot)
        return;
    block->has_slot = true;
    LayoutSlot slot = {block->tag->keys.items[0], place, .iterated = true};
    add_slot(sketch, slot, block->parent, draft);
}

/* An element stands for the list of the outermost iteration. In JSON that list fills the innermost
 * value that was already open when the iteration began. */
static void add_element_slot(Sketch *sketch, const Stroke *stroke, Place place,
                             const Draft *draft) {
    Block *outermost = NULL;
    for (Block *block = stroke->block; block; block = block->parent)
        if (block->tag->kind == TAG_ITERATION)
            outermost = block;
    if (!outermost)
        return;
    while (place == PLACE_BODY && draft && draft->start >= outermost->start)
        draft = draft->parent;
    add_iteration_slot(sketch, outermost, place, draft);
}

void sketch_add_value(Sketch *sketch, Draft *draft, size_t start, size_t end, LayoutSlot model) {
    if (start >= end)
        return;
    const Stroke *last = sketch_stroke(sketch, end - 1);
    for (const Stroke *stroke = sketch_stroke(sketch, start); stroke <= last; stroke++) {
        if (stroke->tag->kind == TAG_LITERAL)
            continue;
        if (draft)
            draft->field.has_placeholder = true;
        if (stroke->tag->kind != TAG_INPUT) {
            add_element_slot(sketch, stroke, model.place, draft);
            continue;
        }
        model.input = string_to_text(sketch->builder->arena, stroke->tag->text);
        model.whole = draft && end - start == 1;
        if (model.whole) {
            draft->field.input = model.input;
            draft->field.in_block |= stroke->block != NULL;
        }
        add_slot(sketch, model, stroke->block, draft);
    }
}

void sketch_finish(Sketch *sketch, Place place) {
    for (size_t i = 0; i < sketch->iterations.count; i++)
        add_iteration_slot(sketch, sketch->iterations.items[i], place, NULL);
}
