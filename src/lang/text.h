/* text.h: the text of a template, with its {{placeholders}} and blocks. Private to src/lang. */
#ifndef AAT_LANG_TEXT_H
#define AAT_LANG_TEXT_H

#include "base/map.h"
#include "lang/filter.h"

typedef enum {
    TAG_LITERAL,
    TAG_INPUT,       /* {{x}}, or {{x|filter}} */
    TAG_ELEMENT,     /* {{.}}, or {{.f}} */
    TAG_INDEX,       /* {{@index}} */
    TAG_CONDITIONAL, /* {{?a|b}} */
    TAG_ITERATION,   /* {{#x}} */
} TagKind;

typedef struct Tag Tag;
typedef LIST(Tag) Tags;

struct Tag {
    TagKind kind;
    String text;   /* the literal, the input, the element's field, or the block's key */
    NameList keys; /* the inputs that a block names */
    Tags content;  /* of a block */
    Filter filter; /* of a placeholder */
};

typedef struct {
    Tags tags;
    String source;
    Location location;
    bool has_conditional, has_iteration;
} Text;

/* `scalar` is read as its file spelled it. `what` names the key in messages. Returns NULL and fills
 * `error` for a container, or for blocks that do not pair up. */
const Text *text_compile(Arena *arena, const Value *scalar, const char *what, Error *error);

/* The placeholder if the text is exactly one {{x}}, else NULL. */
const Tag *text_sole_input(const Text *text);

/* How values are escaped on their way in. */
typedef enum {
    TEXT_PLAIN,
    TEXT_URL,  /* a path, and a query after the first literal `?` */
    TEXT_FORM, /* pairs, as in a query */
    TEXT_JSON,
} TextMode;

/* Shared by all the texts of one request, so that one error can name every absent input. */
typedef struct {
    Arena *arena;
    const Value *inputs;
    Error *error;
    Map unresolved;
    size_t work;
    bool failed;
    const Value *always_string; /* keeps its quotes in a bare JSON slot; or NULL */
} Rendering;

/* After a failure the result is of no use, but the caller may go on to the next text. */
String text_render(Rendering *rendering, const Text *text, TextMode mode);

/* Adds an error and marks the rendering as failed. */
void rendering_fail(Rendering *rendering, const char *format, ...) PRINTF_LIKE(2, 3);

/* Reports the unresolved placeholders. Returns whether everything rendered. */
bool rendering_finish(Rendering *rendering);

#endif
