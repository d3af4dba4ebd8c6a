#include "report/stream/json_stream.h"

#include "data/json.h"
#include "report/stream/json_text.h"

static void new_line(JsonStream *stream) {
    if (stream->compact)
        return;
    buffer_add_byte(&stream->out->buffer, '\n');
    buffer_add_repeated(&stream->out->buffer, ' ', 2 * (size_t)stream->depth);
}

static void begin_value(JsonStream *stream, const String *key) {
    Buffer *buffer = &stream->out->buffer;
    if (stream->needs_comma)
        buffer_add_byte(buffer, ',');
    if (stream->depth > 0)
        new_line(stream);
    if (key) {
        json_write_string(buffer, *key, JSON_VALID_UTF8);
        buffer_add_text(buffer, stream->compact ? ":" : ": ");
    }
}

static void begin_named_value(JsonStream *stream, const char *key) {
    String name = string_of(key);
    begin_value(stream, key ? &name : NULL);
}

static void end_value(JsonStream *stream) {
    stream->needs_comma = stream->depth > 0;
    if (stream->depth == 0)
        buffer_add_byte(&stream->out->buffer, '\n');
    output_drain(stream->out);
}

static void write_value(JsonStream *stream, const Value *value) {
    unsigned style = JSON_VALID_UTF8 | (stream->compact ? JSON_COMPACT : JSON_INDENTED);
    json_write_at_depth(&stream->out->buffer, value, style, stream->depth);
    end_value(stream);
}

void json_stream_open(JsonStream *stream, const char *key, char bracket) {
    begin_named_value(stream, key);
    buffer_add_byte(&stream->out->buffer, bracket);
    stream->depth++;
    stream->needs_comma = false;
}

void json_stream_close(JsonStream *stream, char bracket) {
    stream->depth--;
    if (stream->needs_comma)
        new_line(stream);
    buffer_add_byte(&stream->out->buffer, bracket);
    end_value(stream);
}

void json_stream_value(JsonStream *stream, const char *key, const Value *value) {
    if (!value)
        return;
    begin_named_value(stream, key);
    write_value(stream, value);
}

void json_stream_members(JsonStream *stream, const Value *object) {
    VALUE_EACH_MEMBER (member, object) {
        begin_value(stream, &member->key);
        write_value(stream, member->value);
    }
}

void json_stream_line(JsonStream *stream, String json) {
    begin_value(stream, NULL);
    buffer_add(&stream->out->buffer, json);
    end_value(stream);
}

void json_stream_text(JsonStream *stream, String json) {
    if (stream->compact) {
        json_stream_line(stream, json);
        return;
    }
    begin_value(stream, NULL);
    json_text_indent(&stream->out->buffer, json, (size_t)stream->depth);
    end_value(stream);
}

void json_stream_spool_items(JsonStream *stream, const Spool *spool) {
    Arena *scratch = arena_create();
    SpoolCursor cursor = spool_read(scratch, spool);
    for (String line; spool_next(&cursor, &line);)
        (stream->spools_lines ? json_stream_line : json_stream_text)(stream, line);
    if (cursor.file.failure)
        stream->out->failure = cursor.file.failure;
    arena_destroy(scratch);
}

void json_stream_spool(JsonStream *stream, const char *key, const Spool *spool) {
    if (spool->count == 0)
        return;
    json_stream_open(stream, key, '[');
    json_stream_spool_items(stream, spool);
    json_stream_close(stream, ']');
}
