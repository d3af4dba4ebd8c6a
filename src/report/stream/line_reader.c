#include "report/stream/line_reader.h"

#include <errno.h>
#include <unistd.h>

#define READ_BYTES ((size_t)128 * 1024)

static bool read_more(LineReader *reader) {
    Buffer *buffer = &reader->buffer;
    if (reader->offset >= reader->end)
        return false;
    if (reader->consumed > 0) {
        buffer->length -= reader->consumed;
        memmove(buffer->bytes, buffer->bytes + reader->consumed, buffer->length);
        reader->consumed = 0;
    }
    size_t wanted = reader->end - reader->offset;
    if (wanted > READ_BYTES)
        wanted = READ_BYTES;
    buffer_reserve(buffer, wanted);
    ssize_t got;
    do
        got = pread(reader->descriptor, buffer->bytes + buffer->length, wanted,
                    (off_t)reader->offset);
    while (got < 0 && errno == EINTR);
    if (got <= 0) {
        reader->failure = got < 0 ? errno : EIO;
        return false;
    }
    buffer->length += (size_t)got;
    reader->offset += (size_t)got;
    return true;
}

bool line_reader_next(LineReader *reader, String *line) {
    size_t searched = 0;
    do {
        String all = {reader->buffer.bytes, reader->buffer.length};
        String rest = string_slice(all, reader->consumed, NOT_FOUND);
        size_t newline = string_find_byte(rest, '\n', searched);
        if (newline != NOT_FOUND) {
            *line = string_slice(rest, 0, newline);
            reader->consumed += newline + 1;
            return true;
        }
        searched = rest.length;
    } while (read_more(reader));
    return false;
}
