#include "base/encoding.h"
#include "lang/layout_sketch.h"
#include "lang/template_request.h"

static bool in_block_at(const Sketch *sketch, size_t offset) {
    return offset < sketch->text.length && sketch_stroke(sketch, offset)->block;
}

static void read_segments(Sketch *sketch, size_t end) {
    String path = string_slice(sketch->text, 0, end);
    sketch->builder->layout->path_ends_in_slash = string_ends_with(path, STRING("/"));
    bool shifted = false;
    size_t start = string_starts_with(path, STRING("/"));
    for (size_t index = 0; start <= end; index++) {
        size_t slash = string_find_byte(path, '/', start), stop = slash == NOT_FOUND ? end : slash;
        bool in_block = start > 0 && in_block_at(sketch, start - 1);
        shifted |= in_block;
        LayoutField field = {
            PLACE_PATH,           string_format(sketch->builder->arena, "%zu", index),
            .segment = index,     .addressable = !shifted,
            .in_block = in_block, .kind = VALUE_STRING};
        if (stop > start)
            sketch_add_value(sketch, sketch_add_field(sketch, field, start), start, stop,
                             (LayoutSlot){.place = PLACE_PATH});
        start = stop + 1;
    }
}

static void read_pair(Sketch *sketch, String pair, Place place) {
    if (pair.length == 0)
        return;
    String key, value;
    bool has_value = string_cut(pair, '=', &key, &value);
    size_t start = (size_t)(pair.bytes - sketch->text.bytes), end = start + pair.length;
    size_t value_start = start + key.length + has_value;
    LayoutField field = {place, percent_decode(sketch->builder->arena, key, true),
                         .addressable = sketch_is_literal(sketch, start, start + key.length),
                         .in_block = in_block_at(sketch, start), .kind = VALUE_STRING};
    LayoutSlot model = {.place = place};
    sketch_add_value(sketch, NULL, start, start + key.length, model);
    sketch_add_value(sketch, sketch_add_field(sketch, field, value_start), value_start, end, model);
}

/* Conditionals that exclude each other may each open the query with a `?` of their own. */
static bool separates_pairs(const Sketch *sketch, size_t offset) {
    char byte = sketch->text.bytes[offset];
    const Block *block = byte == '?' ? sketch_stroke(sketch, offset)->block : NULL;
    return byte == '&' || (block && block->start == offset);
}

static void read_pairs(Sketch *sketch, size_t start, Place place) {
    for (size_t at = start; at <= sketch->text.length; at++) {
        if (at < sketch->text.length && !separates_pairs(sketch, at))
            continue;
        read_pair(sketch, string_trim(string_slice(sketch->text, start, at)), place);
        start = at + 1;
    }
}

static void read_url(LayoutBuilder *builder, const Text *text) {
    Sketch sketch = sketch_create(builder, text);
    size_t question = string_find_byte(sketch.text, '?', 0);
    read_segments(&sketch, question == NOT_FOUND ? sketch.text.length : question);
    if (question != NOT_FOUND)
        read_pairs(&sketch, question + 1, PLACE_QUERY);
    sketch_finish(&sketch, question == NOT_FOUND ? PLACE_PATH : PLACE_QUERY);
}

/* A text that is one header or form field; with an empty `name`, one that is no field at all. */
static void read_whole(LayoutBuilder *builder, const Text *text, Place place, String name) {
    if (!text)
        return;
    Sketch sketch = sketch_create(builder, text);
    bool all_in_block = text->tags.count == 1 && text->tags.items[0].kind == TAG_CONDITIONAL;
    LayoutField field = {place, name, .addressable = true, .in_block = all_in_block,
                         .kind = VALUE_STRING};
    Draft *draft = name.length > 0 ? sketch_add_field(&sketch, field, 0) : NULL;
    LayoutSlot model = {.place = place, .omitted_if_empty = draft && text_sole_input(text)};
    sketch_add_value(&sketch, draft, 0, sketch.text.length, model);
    sketch_finish(&sketch, place);
}

static const Header *find_content_type(Arena *arena, const CompiledRequest *request,
                                       OuterHeaders outer) {
    Headers merged = {0};
    if (outer.weaker)
        headers_merge(arena, &merged, outer.weaker);
    LIST_EACH (const TemplateHeader, header, &request->headers)
        if (!text_sole_input(header->value))
            headers_set(arena, &merged, header->name, header->value->source);
    if (outer.stronger)
        headers_merge(arena, &merged, outer.stronger);
    return headers_find(&merged, STRING("Content-Type"));
}

static BodyKind read_body(LayoutBuilder *builder, const Template *template, OuterHeaders outer) {
    const CompiledRequest *request = template->request;
    TextMode mode = template_body_mode(template, find_content_type(builder->arena, request, outer));
    if (mode == TEXT_PLAIN) {
        read_whole(builder, request->body, PLACE_TEXT, STRING(""));
        return BODY_TEXT;
    }
    Sketch sketch = sketch_create(builder, request->body);
    if (mode == TEXT_JSON)
        builder->layout->body_is_object = sketch_read_json(&sketch);
    else
        read_pairs(&sketch, 0, PLACE_FORM);
    sketch_finish(&sketch, mode == TEXT_JSON ? PLACE_BODY : PLACE_FORM);
    return mode == TEXT_JSON ? BODY_JSON : BODY_FORM;
}

static BodyKind read_form(LayoutBuilder *builder, const Form *form) {
    LIST_EACH (const FormField, field, &form->fields) {
        read_whole(builder, field->value, PLACE_FORM, field->key);
        read_whole(builder, field->filename, PLACE_FORM, STRING(""));
        read_whole(builder, field->content_type, PLACE_FORM, STRING(""));
    }
    return form->is_multipart ? BODY_MULTIPART : BODY_FORM;
}

const Layout *template_layout(Arena *arena, const Template *template, OuterHeaders outer) {
    const CompiledRequest *request = template->request;
    Layout *layout = ARENA_NEW(arena, Layout);
    LayoutBuilder builder = {arena, layout};
    if (request->path)
        read_url(&builder, request->path);
    LIST_EACH (const TemplateHeader, header, &request->headers)
        read_whole(&builder, header->value, PLACE_HEADER, header->name);
    if (request->form)
        layout->body = read_form(&builder, request->form);
    else if (request->body)
        layout->body = read_body(&builder, template, outer);

    for (size_t i = 0; i < builder.drafts.count; i++)
        LIST_PUSH(arena, &layout->fields, builder.drafts.items[i]->field);
    LIST_EACH (DraftSlot, pending, &builder.slots) {
        pending->slot.field = pending->draft ? &layout->fields.items[pending->draft->index] : NULL;
        LIST_PUSH(arena, &layout->slots, pending->slot);
    }
    return layout;
}

InputUse layout_input_use(const Layout *layout, const char *input) {
    InputUse use = {0};
    LIST_EACH (const LayoutSlot, slot, &layout->slots) {
        if (!text_equal(slot->input, input))
            continue;
        use.used = true;
        use.in_path |= slot->place == PLACE_PATH;
        use.in_header |= slot->place == PLACE_HEADER;
        use.in_form |= slot->place == PLACE_FORM;
        use.in_body |= slot->place == PLACE_BODY;
        use.in_text |= slot->place == PLACE_TEXT;
        use.bare |= slot->bare;
        use.empty_is_unset |= slot->in_own_conditional || slot->omitted_if_empty;
    }
    return use;
}
