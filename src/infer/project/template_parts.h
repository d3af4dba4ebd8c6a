/* template_parts.h: what the writers of a template's parameters and of its body share. */
#ifndef AAT_INFER_PROJECT_TEMPLATE_PARTS_H
#define AAT_INFER_PROJECT_TEMPLATE_PARTS_H

#include "infer/reach/call.h"

typedef struct {
    Arena *arena;
    const Operation *operation;
    const Call *call; /* NULL for an open template, which has every field */
    Value *headers;
    Value *request;
} TemplateWriter;

/* A query pair, a cookie or a JSON member. */
typedef struct {
    const char *condition; /* the optional input that it depends on, or NULL */
    const char *text;
} Item;

typedef LIST(Item) Items;

/* The type that a template takes the field's input to have. `value` is a sample, or NULL. */
SchemaType input_type(const RequestField *field, const Value *value);

/* Whether a list is written in that style by a plain placeholder or block, and needs no filter. */
bool style_has_plain_list(const OpenApiParameter *parameter);

bool writer_sends(const TemplateWriter *writer, const RequestField *field);

/* Looks through choices to the alternative that is sent. */
const RequestField *writer_chosen(const TemplateWriter *writer, const RequestField *field);

SchemaType writer_type(const TemplateWriter *writer, const RequestField *field);

/* With its quotes, as literal text of a template. */
const char *writer_json_string(Arena *arena, String text);

/* `filter` may be NULL. */
const char *writer_placeholder(const TemplateWriter *writer, const RequestField *field,
                               const char *filter);

/* What stands for the field's value, after any `name=`, so that it goes out in that style. */
const char *writer_styled(const TemplateWriter *writer, const RequestField *field,
                          const OpenApiParameter *parameter);

/* `text`, in a block if the field may be left without a value. */
const char *writer_if_given(const TemplateWriter *writer, const RequestField *field,
                            const char *text);

void writer_add_item(const TemplateWriter *writer, Items *items, const RequestField *field,
                     const char *text);

/* The required items, then the optional ones; `opening` goes first if there is any item. */
const char *items_join(Arena *arena, const Items *items, const char *opening,
                       const char *separator);

#endif
