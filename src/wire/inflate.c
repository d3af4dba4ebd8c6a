#include "wire/inflate.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/buffer.h"

/* Added to the window size, it makes zlib tell gzip from zlib by the header. */
#define DETECT_HEADER 32
#define STEP_BYTES ((size_t)64 * 1024)

InflateResult inflate_bytes(Arena *arena, String *bytes, size_t limit) {
    if (bytes->length > UINT32_MAX)
        return INFLATE_TOO_LARGE;
    z_stream stream = {.next_in = (const Bytef *)bytes->bytes, .avail_in = (uInt)bytes->length};
    if (inflateInit2(&stream, MAX_WBITS + DETECT_HEADER) != Z_OK)
        out_of_memory();

    Buffer out = {.arena = arena};
    int state = Z_OK;
    while (state == Z_OK) {
        char piece[STEP_BYTES];
        stream.next_out = (Bytef *)piece;
        stream.avail_out = sizeof(piece);
        state = inflate(&stream, Z_NO_FLUSH);
        size_t produced = sizeof(piece) - stream.avail_out;
        if (produced > limit - out.length) {
            inflateEnd(&stream);
            return INFLATE_TOO_LARGE;
        }
        buffer_add(&out, (String){piece, produced});
        /* A gzip file may be several, one after the other. */
        if (state == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in == 0x1f)
            state = inflateReset(&stream);
    }
    inflateEnd(&stream);
    if (state != Z_STREAM_END)
        return INFLATE_BROKEN;
    *bytes = buffer_string(&out);
    return INFLATE_OK;
}
