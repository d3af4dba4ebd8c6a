#include "grpc/stream.h"

/* A message travels behind a "compressed" byte and its length in four bytes, big-endian. */
#define PREFIX_SIZE 5

GrpcStream *grpc_stream_create(Shop *shop) {
    Arena *arena = arena_create();
    GrpcStream *stream = ARENA_NEW(arena, GrpcStream);
    *stream = (GrpcStream){
        .arena = arena, .shop = shop, .input = {.arena = arena}, .output = {.arena = arena}};
    return stream;
}

void grpc_stream_set_header(GrpcStream *stream, String name, String value) {
    if (string_is(name, ":path"))
        stream->method = grpc_find_method(value);
    else if (string_is(name, "x-api-key") && !stream->api_key.bytes)
        stream->api_key = string_copy(stream->arena, value);
}

/* The first status stands. */
static void finish(GrpcStream *stream, GrpcCode code, String text) {
    if (!stream->finished)
        stream->status = (GrpcResult){code, text};
    stream->finished = true;
}

static String unused_input(GrpcStream *stream) {
    return string_slice(buffer_string(&stream->input), stream->input_used, NOT_FOUND);
}

/* False until a whole message has arrived. */
static bool take_message(GrpcStream *stream, String *message) {
    String rest = unused_input(stream);
    if (rest.length < PREFIX_SIZE)
        return false;
    if (rest.bytes[0] != 0) {
        finish(stream, GRPC_UNIMPLEMENTED, STRING("messages must not be compressed"));
        return false;
    }
    size_t length = 0;
    for (size_t i = 1; i < PREFIX_SIZE; i++)
        length = length << 8 | (unsigned char)rest.bytes[i];
    if (rest.length - PREFIX_SIZE < length)
        return false;
    *message = string_slice(rest, PREFIX_SIZE, PREFIX_SIZE + length);
    stream->input_used += PREFIX_SIZE + length;
    return true;
}

static void answer(GrpcStream *stream, String message) {
    GrpcResult result =
        stream->method->call(stream->arena, &(GrpcRequest){stream->shop, stream->api_key, message});
    if (result.code != GRPC_OK) {
        finish(stream, result.code, result.content);
        return;
    }
    buffer_add_byte(&stream->output, 0);
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_byte(&stream->output, (char)(result.content.length >> shift));
    buffer_add(&stream->output, result.content);
}

static void advance(GrpcStream *stream, bool last) {
    String message;
    if (stream->method->streaming) {
        while (!stream->finished && take_message(stream, &message))
            answer(stream, message);
        if (last && unused_input(stream).length > 0)
            finish(stream, GRPC_INVALID_ARGUMENT, STRING("the last message is cut short"));
    } else if (last) {
        if (take_message(stream, &message) && unused_input(stream).length == 0)
            answer(stream, message);
        else
            finish(stream, GRPC_INVALID_ARGUMENT, STRING("the method takes one whole message"));
    }
    if (last)
        finish(stream, GRPC_OK, STRING(""));
}

void grpc_stream_receive(GrpcStream *stream, String bytes, bool last) {
    if (stream->finished)
        return;
    if (!stream->method) {
        finish(stream, GRPC_UNIMPLEMENTED, STRING("no such method"));
    } else if (stream->input.length + bytes.length > SHOP_MAX_BODY) {
        finish(stream, GRPC_RESOURCE_EXHAUSTED, STRING("a call may send at most 1 MB"));
    } else {
        buffer_add(&stream->input, bytes);
        advance(stream, last);
    }
}
