#include "report/html/page.h"

#include <zlib.h>

#include "base/embedded.h"
#include "base/encoding.h"
#include "base/file.h"
#include "data/json.h"

#define CHUNK_BYTES ((size_t)512 * 1024)
/* A small report stays searchable with grep; the rest of a large one is compressed. */
#define PLAIN_BYTES (2 * MEGABYTE)
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define GZIP_LEVEL 3
#define GZIP_MEMORY_LEVEL 8

extern const EmbeddedFile report_assets[];

/* Copies part of page.html, putting the asset NAME in place of each @@NAME@@. */
static void add_expanded(Buffer *out, String text) {
    String mark = STRING("@@");
    for (size_t start; (start = string_find(text, mark, 0)) != NOT_FOUND;) {
        size_t end = string_find(text, mark, start + mark.length);
        const char *name = string_to_text(out->arena, string_slice(text, start + mark.length, end));
        buffer_add(out, string_slice(text, 0, start));
        buffer_add(out, embedded_find(report_assets, name)->contents);
        text = string_slice(text, end + mark.length, NOT_FOUND);
    }
    buffer_add(out, text);
}

static void add_half_of_page(OutputFile *out, bool first_half, bool is_served) {
    String page = embedded_find(report_assets, "page.html")->contents, mark = STRING("@@data@@");
    /* Only a page of `aat web` has a server to ask for news. */
    if (is_served)
        page = string_replace(out->buffer.arena, page, STRING("connect-src 'none'"),
                              STRING("connect-src 'self'"));
    size_t at = string_find(page, mark, 0);
    add_expanded(&out->buffer, first_half ? string_slice(page, 0, at)
                                          : string_slice(page, at + mark.length, NOT_FOUND));
}

/* Without a `<`, nothing in a script element can end it. */
static void add_inert(Buffer *out, String json) {
    for (String before; json.length > 0;) {
        bool found = string_cut(json, '<', &before, &json);
        buffer_add(out, before);
        if (!found)
            return;
        buffer_add_text(out, "\\u003c");
    }
}

void page_begin(OutputFile *out, const Value *head) {
    Buffer json = {.arena = out->buffer.arena};
    json_write(&json, head, JSON_VALID_UTF8);
    add_half_of_page(out, true, value_is_true(value_get(head, "served")));
    buffer_add_text(&out->buffer, "<script type=\"application/json\" id=\"report\">");
    add_inert(&out->buffer, buffer_string(&json));
    buffer_add_text(&out->buffer, "</script>\n");
}

void page_end(OutputFile *out) {
    add_half_of_page(out, false, false);
}

static String gzip(Arena *arena, String bytes) {
    z_stream stream = {.next_in = (Bytef *)bytes.bytes, .avail_in = (uInt)bytes.length};
    if (deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    stream.avail_out = (uInt)deflateBound(&stream, bytes.length);
    char *packed = arena_alloc_raw(arena, stream.avail_out);
    stream.next_out = (Bytef *)packed;
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return (String){packed, stream.total_out};
}

void page_list_end(PageList *list) {
    if (list->json.length == 0)
        return;
    Buffer *out = &list->out->buffer;
    buffer_add_byte(&list->json, ']');
    bool is_plain = list->written < PLAIN_BYTES;
    buffer_format(out, "<script type=\"application/%s\" class=\"%s\" data-first=\"%zu\">",
                  is_plain ? "json" : "gzip", list->name, list->first);
    if (is_plain) {
        add_inert(out, buffer_string(&list->json));
    } else {
        Arena *scratch = arena_create();
        buffer_add(out, base64_encode(scratch, gzip(scratch, buffer_string(&list->json))));
        arena_destroy(scratch);
    }
    buffer_add_text(out, "</script>\n");
    output_drain(list->out);
    list->written += list->json.length;
    list->json.length = 0;
    list->first = list->count;
}

void page_list_add(PageList *list, const Value *item) {
    buffer_add_byte(&list->json, list->json.length == 0 ? '[' : ',');
    json_write(&list->json, item, JSON_VALID_UTF8);
    list->count++;
    if (list->json.length >= CHUNK_BYTES)
        page_list_end(list);
}
