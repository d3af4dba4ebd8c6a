#include "wire/inflate.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include "base/buffer.h"
#include "base/list.h"

/* Added to the window size, it makes zlib tell gzip from zlib by the header. */
#define DETECT_HEADER 32
#define GZIP_FIRST_BYTE 0x1f
#define STEP_BYTES ((size_t)16 * 1024)
#define MOST_CODINGS 5

typedef struct Stage Stage;

typedef struct {
    uint8_t bytes[STEP_BYTES];
    size_t length;
} Inflated;

/* Decodes from the front of `*input`, which it shortens, and sets the stage's `is_whole`. False if
 * the data is broken. */
typedef bool (*Decode)(Stage *stage, String *input, Inflated *output);

/* One coding. */
struct Stage {
    Arena *arena;
    Decode decode;
    void *stream; /* the library's; NULL until the first byte */
    bool is_whole;
    size_t yielded;
};

struct Inflater {
    Stage stages[MOST_CODINGS]; /* in the order that they were applied */
    size_t count, limit;
    InflateSink sink;
    void *state;
    InflateResult result;
};

static void keep_stream(Stage *stage, void *stream, void (*release)(void *stream)) {
    if (!stream)
        out_of_memory();
    stage->stream = stream;
    arena_defer(stage->arena, release, stream);
}

static void release_zlib(void *stream) {
    inflateEnd(stream);
}

static bool decode_zlib(Stage *stage, String *input, Inflated *output) {
    uint8_t first = input->length > 0 ? (uint8_t)input->bytes[0] : 0;
    if (!stage->stream) {
        /* Some servers send deflate without the zlib header that it should have. */
        bool has_header = first == GZIP_FIRST_BYTE || (first & 0x8f) == Z_DEFLATED;
        z_stream *fresh = ARENA_NEW(stage->arena, z_stream);
        int state = inflateInit2(fresh, has_header ? MAX_WBITS + DETECT_HEADER : -MAX_WBITS);
        keep_stream(stage, state == Z_OK ? fresh : NULL, release_zlib);
    }
    z_stream *stream = stage->stream;
    /* A gzip file may be several, one after the other. */
    if (stage->is_whole && first == GZIP_FIRST_BYTE)
        inflateReset(stream);
    stream->next_in = (const Bytef *)input->bytes;
    stream->avail_in = input->length < UINT32_MAX ? (uInt)input->length : UINT32_MAX;
    stream->next_out = output->bytes;
    stream->avail_out = STEP_BYTES;
    int state = inflate(stream, Z_NO_FLUSH);
    *input =
        string_slice(*input, (size_t)((const char *)stream->next_in - input->bytes), NOT_FOUND);
    output->length = STEP_BYTES - stream->avail_out;
    stage->is_whole = state == Z_STREAM_END;
    return state == Z_OK || state == Z_STREAM_END || state == Z_BUF_ERROR;
}

static void release_brotli(void *stream) {
    BrotliDecoderDestroyInstance(stream);
}

static bool decode_brotli(Stage *stage, String *input, Inflated *output) {
    if (!stage->stream)
        keep_stream(stage, BrotliDecoderCreateInstance(NULL, NULL, NULL), release_brotli);
    const uint8_t *next_in = (const uint8_t *)input->bytes;
    uint8_t *next_out = output->bytes;
    size_t left = input->length, room = STEP_BYTES;
    BrotliDecoderResult state =
        BrotliDecoderDecompressStream(stage->stream, &left, &next_in, &room, &next_out, NULL);
    *input = (String){(const char *)next_in, left};
    output->length = STEP_BYTES - room;
    stage->is_whole = state == BROTLI_DECODER_RESULT_SUCCESS;
    return state != BROTLI_DECODER_RESULT_ERROR;
}

static void release_zstd(void *stream) {
    ZSTD_freeDStream(stream);
}

static bool decode_zstd(Stage *stage, String *input, Inflated *output) {
    if (!stage->stream)
        keep_stream(stage, ZSTD_createDStream(), release_zstd);
    ZSTD_inBuffer in = {.src = input->bytes, .size = input->length};
    ZSTD_outBuffer out = {.dst = output->bytes, .size = STEP_BYTES};
    size_t wanted = ZSTD_decompressStream(stage->stream, &out, &in);
    *input = string_slice(*input, in.pos, NOT_FOUND);
    output->length = out.pos;
    stage->is_whole = wanted == 0;
    return !ZSTD_isError(wanted);
}

static Decode decoder_of(String coding) {
    static const struct {
        const char *name;
        Decode decode;
    } known[] = {{"gzip", decode_zlib},
                 {"x-gzip", decode_zlib},
                 {"deflate", decode_zlib},
                 {"br", decode_brotli},
                 {"zstd", decode_zstd}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (string_is_fold(coding, known[i].name))
            return known[i].decode;
    return NULL;
}

Inflater *inflater_create(Arena *arena, String codings, size_t limit, InflateSink sink,
                          void *state) {
    Inflater *inflater = ARENA_NEW(arena, Inflater);
    *inflater = (Inflater){.limit = limit, .sink = sink, .state = state};
    for (String coding; string_next_piece(&codings, ',', &coding);) {
        Decode decode = decoder_of(string_trim(coding));
        if (!decode && !string_is_fold(string_trim(coding), "identity"))
            return NULL;
        if (decode && inflater->count == MOST_CODINGS)
            inflater->result = INFLATE_BROKEN;
        else if (decode)
            inflater->stages[inflater->count++] = (Stage){.arena = arena, .decode = decode};
    }
    return inflater->count > 0 ? inflater : NULL;
}

/* Passes `input` through the first `count` stages, the last of them first. */
static InflateResult undo(Inflater *inflater, size_t count, String input) {
    if (count == 0)
        return inflater->sink(inflater->state, input) ? INFLATE_OK : INFLATE_TOO_LARGE;
    Stage *stage = &inflater->stages[count - 1];
    InflateResult result = INFLATE_OK;
    for (bool has_more = input.length > 0; has_more && result == INFLATE_OK;) {
        Inflated output;
        size_t before = input.length;
        if (!stage->decode(stage, &input, &output))
            return INFLATE_BROKEN;
        if (output.length > inflater->limit - stage->yielded)
            return INFLATE_TOO_LARGE;
        stage->yielded += output.length;
        if (output.length > 0)
            result = undo(inflater, count - 1, (String){(char *)output.bytes, output.length});
        has_more = input.length > 0 ? input.length < before || output.length > 0
                                    : output.length == STEP_BYTES && !stage->is_whole;
    }
    return result;
}

bool inflater_write(Inflater *inflater, String piece) {
    if (inflater->result == INFLATE_OK)
        inflater->result = undo(inflater, inflater->count, piece);
    return inflater->result == INFLATE_OK;
}

InflateResult inflater_result(const Inflater *inflater, bool has_ended) {
    for (size_t i = 0; has_ended && inflater->result == INFLATE_OK && i < inflater->count; i++)
        if (inflater->stages[i].stream && !inflater->stages[i].is_whole)
            return INFLATE_BROKEN;
    return inflater->result;
}

static bool add_piece(void *buffer, String piece) {
    buffer_add(buffer, piece);
    return true;
}

InflateResult inflate_bytes(Arena *arena, String *bytes, size_t limit) {
    Buffer out = {.arena = arena};
    Inflater *inflater = inflater_create(arena, STRING("gzip"), limit, add_piece, &out);
    inflater_write(inflater, *bytes);
    InflateResult result = bytes->length > 0 ? inflater_result(inflater, true) : INFLATE_BROKEN;
    if (result == INFLATE_OK)
        *bytes = buffer_string(&out);
    return result;
}
