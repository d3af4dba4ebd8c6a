#include "model/sample_file.h"

#include <inttypes.h>
#include <zlib.h>

#include "data/json.h"
#include "data/xml.h"
#include "names/words.h"

enum { SIDE = 64, LABEL_LIMIT = 200, TAR_BLOCK = 512, SHORTEST_STEM = 9, LONGEST_STEM = 64 };

static void add_big(Buffer *out, uint64_t number, int bytes) {
    while (bytes-- > 0)
        buffer_add_byte(out, (char)(number >> (8 * bytes)));
}

static void add_little(Buffer *out, uint64_t number, int bytes) {
    for (int i = 0; i < bytes; i++)
        buffer_add_byte(out, (char)(number >> (8 * i)));
}

static uLong checksum(String bytes) {
    return crc32_z(0, (const Bytef *)bytes.bytes, bytes.length);
}

static bool is_word_byte(char byte) {
    return ascii_is_word(byte, "-_");
}

/* As much of the text as any comment field can hold. */
static String label_of(Arena *arena, String text) {
    Buffer label = {.arena = arena};
    for (size_t i = 0; i < text.length && i < LABEL_LIMIT; i++)
        buffer_add_byte(&label, (char)(is_word_byte(text.bytes[i]) ? text.bytes[i] : ' '));
    return text.length > 0 ? buffer_string(&label) : STRING("aat");
}

static String zlib_stream(Arena *arena, String bytes) {
    uLongf length = compressBound(bytes.length);
    char *packed = arena_alloc(arena, length);
    compress((Bytef *)packed, &length, (const Bytef *)bytes.bytes, bytes.length);
    return (String){packed, length};
}

static void add_chunk(Buffer *out, String kind, String data) {
    String chunk = string_concat(out->arena, kind, data);
    add_big(out, data.length, 4);
    buffer_add(out, chunk);
    add_big(out, checksum(chunk), 4);
}

/* A black square, in 8-bit RGB. Each row opens with a filter byte. */
static void write_png(Buffer *out, String text) {
    Arena *arena = out->arena;
    buffer_add(out, STRING("\x89PNG\r\n\x1A\n"));
    add_chunk(out, STRING("IHDR"), STRING("\0\0\0\x40\0\0\0\x40\x08\x02\0\0\0"));
    add_chunk(out, STRING("tEXt"), string_concat(arena, STRING("Title\0"), label_of(arena, text)));
    add_chunk(
        out, STRING("IDAT"),
        zlib_stream(arena, string_repeat(arena, STRING("\0"), (size_t)SIDE * (1 + 3 * SIDE))));
    add_chunk(out, STRING("IEND"), STRING(""));
}

static void add_segment(Buffer *out, unsigned marker, String data) {
    add_big(out, 0xFF00 | marker, 2);
    add_big(out, data.length + 2, 2);
    buffer_add(out, data);
}

/* A grey square, in baseline JFIF. Both Huffman tables have the one code 0, so a block of 8 by 8 is
 * two zero bits: no change of level, and the end of the block. */
static void write_jpeg(Buffer *out, String text) {
    Arena *arena = out->arena;
    String table = string_concat(arena, STRING("\x01"), string_repeat(arena, STRING("\0"), 16));
    buffer_add(out, STRING("\xFF\xD8"));
    add_segment(out, 0xE0, STRING("JFIF\0\x01\x01\0\0\x01\0\x01\0\0"));
    add_segment(out, 0xFE, label_of(arena, text));
    add_segment(out, 0xDB,
                string_concat(arena, STRING("\0"), string_repeat(arena, STRING("\x01"), 64)));
    add_segment(out, 0xC0, STRING("\x08\0\x40\0\x40\x01\x01\x11\0"));
    add_segment(out, 0xC4, string_concat(arena, STRING("\0"), table));
    add_segment(out, 0xC4, string_concat(arena, STRING("\x10"), table));
    add_segment(out, 0xDA, STRING("\x01\x01\0\0\x3F\0"));
    buffer_add_repeated(out, '\0', (size_t)(SIDE / 8) * (SIDE / 8) * 2 / 8);
    buffer_add(out, STRING("\xFF\xD9"));
}

/* One black pixel: a screen with two colours, a comment, and the LZW codes clear, 0 and end. */
static void write_gif(Buffer *out, String text) {
    String label = label_of(out->arena, text);
    buffer_add(out, STRING("GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xFF\xFF\xFF\x21\xFE"));
    add_little(out, label.length, 1);
    buffer_add(out, label);
    buffer_add(out, STRING("\0\x2C\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0\x3B"));
}

static void write_pdf(Buffer *out, String text) {
    Arena *arena = out->arena;
    String page = string_format(arena, "BT /F1 12 Tf 20 100 Td (%s) Tj ET",
                                string_to_text(arena, label_of(arena, text)));
    const char *objects[] = {
        "<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        ("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R /Resources << /Font "
         "<< /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>"),
        text_format(arena, "<< /Length %zu >>\nstream\n%s\nendstream", page.length, page.bytes)};
    Buffer table = {.arena = arena};
    buffer_add_text(out, "%PDF-1.4\n");
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        buffer_format(&table, "%010zu 00000 n \n", out->length);
        buffer_format(out, "%zu 0 obj\n%s\nendobj\n", i + 1, objects[i]);
    }
    buffer_format(out,
                  "xref\n0 5\n0000000000 65535 f \n%strailer\n<< /Size 5 /Root 1 0 R >>\n"
                  "startxref\n%zu\n%%%%EOF\n",
                  buffer_text(&table), out->length);
}

/* What the local and the central header of a stored entry share, up to the end of its lengths. */
static void add_zip_entry(Buffer *out, String text, String name) {
    buffer_add(out, STRING("\x0A\0\0\0\0\0\0\0\x21\x50"));
    add_little(out, checksum(text), 4);
    add_little(out, text.length, 4);
    add_little(out, text.length, 4);
    add_little(out, name.length, 4);
}

/* A server may unpack an archive, so its member has a fresh name too. */
static String member_name(Arena *arena, String text) {
    return string_concat(arena, sample_file_stem(arena, text), STRING(".txt"));
}

static void write_zip(Buffer *out, String text) {
    String name = member_name(out->arena, text);
    buffer_add(out, STRING("PK\x03\x04"));
    add_zip_entry(out, text, name);
    buffer_add(out, name);
    buffer_add(out, text);
    size_t directory = out->length;
    buffer_add(out, STRING("PK\x01\x02\x0A\0"));
    add_zip_entry(out, text, name);
    buffer_add_repeated(out, '\0', 14);
    buffer_add(out, name);
    size_t size = out->length - directory;
    buffer_add(out, STRING("PK\x05\x06\0\0\0\0\x01\0\x01\0"));
    add_little(out, size, 4);
    add_little(out, directory, 6);
}

/* The deflate stream is zlib's, less two bytes of header and four of checksum. */
static void write_gzip(Buffer *out, String text) {
    String packed = zlib_stream(out->arena, text);
    buffer_add(out, STRING("\x1F\x8B\x08\0\0\0\0\0\0\x03"));
    buffer_add(out, string_slice(packed, 2, packed.length - 4));
    add_little(out, checksum(text), 4);
    add_little(out, text.length, 4);
}

static void pad_to(Buffer *out, size_t length) {
    buffer_add_repeated(out, '\0', length - out->length);
}

/* The ustar header of POSIX. Its checksum counts its own field as spaces. */
static void write_tar(Buffer *out, String text) {
    buffer_add(out, member_name(out->arena, text));
    pad_to(out, 100);
    buffer_format(out, "0000644 0000000 0000000 %011zo 13602760400 ", text.length);
    size_t sum_at = out->length, sum = 0;
    buffer_add_text(out, "        0");
    pad_to(out, 257);
    buffer_add(out, STRING("ustar\00000"));
    pad_to(out, TAR_BLOCK);
    for (size_t i = 0; i < TAR_BLOCK; i++)
        sum += (unsigned char)out->bytes[i];
    memcpy(out->bytes + sum_at, text_format(out->arena, "%06zo", sum), 7);
    buffer_add(out, text);
    pad_to(out, (out->length + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK + (size_t)2 * TAR_BLOCK);
}

static void write_tar_gzip(Buffer *out, String text) {
    Buffer tar = {.arena = out->arena};
    write_tar(&tar, text);
    write_gzip(out, buffer_string(&tar));
}

/* These three take a text that looks like their kind as it is. */
static void write_csv(Buffer *out, String text) {
    bool is_table = string_contains(text, STRING(",")) || string_contains(text, STRING("\n"));
    buffer_add_text(out, is_table ? "" : "name,value\r\n");
    buffer_add(out, is_table ? text : label_of(out->arena, text));
    buffer_add_text(out, is_table ? "" : ",1\r\n");
}

static void write_json(Buffer *out, String text) {
    const Value *parsed = json_parse(out->arena, text, NULL);
    if (value_is(parsed, VALUE_OBJECT) || value_is(parsed, VALUE_ARRAY)) {
        buffer_add(out, text);
        return;
    }
    buffer_add_text(out, "{\"name\": ");
    json_write_string(out, text, JSON_VALID_UTF8);
    buffer_add_text(out, "}\n");
}

static void write_xml(Buffer *out, String text) {
    buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<name>");
    xml_write_text(out, text);
    buffer_add_text(out, "</name>\n");
}

static void write_text(Buffer *out, String text) {
    buffer_add(out, text);
}

static const FileType types[] = {
    {"png", "image/png", "png", "\x89PNG", write_png},
    {"jpg", "image/jpeg", "jpg jpeg", "\xFF\xD8", write_jpeg},
    {"gif", "image/gif", "gif", "GIF8", write_gif},
    {"pdf", "application/pdf", "pdf", "%PDF", write_pdf},
    {"zip", "application/zip", "zip", "PK\x03\x04", write_zip},
    {"tgz", "application/gzip", "tgz tarball gtar", "\x1F\x8B", write_tar_gzip},
    {"gz", "application/gzip", "gz gzip gzipped", "\x1F\x8B", write_gzip},
    {"tar", "application/x-tar", "tar", NULL, write_tar},
    {"csv", "text/csv", "csv", NULL, write_csv},
    {"json", "application/json", "json ndjson jsonl", NULL, write_json},
    {"xml", "application/xml", "xml", "<", write_xml},
    {"txt", "text/plain", "txt plain", NULL, write_text},
};

const FileType *file_type_of_extension(String extension) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_is(extension, types[i].extension))
            return &types[i];
    return NULL;
}

static bool has_word(const StringList *words, const char *choices) {
    LIST_EACH (const String, word, words)
        if (word_is_one_of(*word, choices))
            return true;
    return false;
}

static const FileType *type_among(const StringList *words) {
    if (has_word(words, "tar") && has_word(words, "gz gzip gzipped"))
        return file_type_of_extension(STRING("tgz"));
    LIST_EACH (const String, word, words)
        for (size_t i = 0; i < COUNT_OF(types); i++)
            if (word_is_one_of(*word, types[i].aliases))
                return &types[i];
    return NULL;
}

const FileType *file_type_of_media(Arena *arena, String media_type) {
    if (string_is_fold(media_type, "image/*"))
        return file_type_of_extension(STRING("png"));
    StringList words = name_words(arena, media_type);
    return type_among(&words);
}

const FileType *file_type_named_in(Arena *arena, String text) {
    static const char *const kinds[][2] = {
        {"png", "image images img photo photos picture pictures avatar avatars logo icon thumbnail "
                "screenshot banner"},
        {"zip", "archive archives bundle"},
        {"csv", "spreadsheet"}};
    StringList words = name_words(arena, text);
    const FileType *type = type_among(&words);
    for (size_t i = 0; !type && i < COUNT_OF(kinds); i++)
        if (has_word(&words, kinds[i][1]))
            type = file_type_of_extension(string_of(kinds[i][0]));
    return type;
}

String sample_file(Arena *arena, const FileType *type, String text) {
    if (type->marks && string_starts_with(text, string_of(type->marks)))
        return text;
    Buffer out = {.arena = arena};
    type->write(&out, text);
    return buffer_string(&out);
}

String sample_file_stem(Arena *arena, String text) {
    bool is_plain = text.length >= SHORTEST_STEM && text.length <= LONGEST_STEM;
    for (size_t i = 0; is_plain && i < text.length; i++)
        is_plain = is_word_byte(text.bytes[i]);
    return is_plain ? text : string_format(arena, "aat%016" PRIx64, string_hash(text));
}
