/* Each add_ function has a take_ function that reads the same things in the same order. */
#include "fuzz/case_store.h"

#include "base/buffer.h"

/* A packed value that is longer is replaced by the address of its one copy. */
#define SHORT_VALUE 24

/* A value starts with its ValueKind, or with one of these. */
enum { TAG_ABSENT = VALUE_OBJECT + 1, TAG_ELSEWHERE };

typedef struct {
    Arena *arena;
    const char *at;
} Unpacker;

/* Seven bits a byte, the lowest first. */
static void add_number(Buffer *out, size_t number) {
    for (; number >= 0x80; number >>= 7)
        buffer_add_byte(out, (char)(number | 0x80));
    buffer_add_byte(out, (char)number);
}

static size_t take_number(Unpacker *reader) {
    size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*reader->at++;
        number |= (size_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static void take_bytes(Unpacker *reader, void *bytes, size_t size) {
    memcpy(bytes, reader->at, size);
    reader->at += size;
}

/* One that is not there has the length 0; another's length counts a NUL behind it. */
static void add_string(Buffer *out, String string) {
    add_number(out, string.bytes ? string.length + 1 : 0);
    buffer_add(out, string);
    if (string.bytes)
        buffer_add_byte(out, '\0');
}

static String take_string(Unpacker *reader) {
    size_t size = take_number(reader);
    reader->at += size;
    return size > 0 ? (String){reader->at - size, size - 1} : (String){0};
}

static void add_text(Buffer *out, const char *text) {
    add_string(out, text ? string_of(text) : (String){0});
}

static void add_value(Buffer *out, const Value *value) {
    add_number(out, value ? value->kind : (size_t)TAG_ABSENT);
    if (!value)
        return;
    add_number(out, (size_t)value->flags << 1 | value->boolean);
    add_text(out, value->spelling);
    if (value_has_text(value))
        add_string(out, value->text);
    else
        add_number(out, value_count(value));
    VALUE_EACH_ITEM (item, value)
        add_value(out, item);
    VALUE_EACH_MEMBER (member, value) {
        add_string(out, member->key);
        add_value(out, member->value);
    }
}

static void add_shared_value(Buffer *out, CaseStore *store, const Value *value) {
    size_t start = out->length;
    add_value(out, value);
    String packed = {out->bytes + start, out->length - start};
    if (packed.length <= SHORT_VALUE)
        return;
    const char *kept = map_get(&store->long_values, packed);
    if (!kept) {
        kept = arena_duplicate(store->arena, packed.bytes, packed.length);
        map_put(store->arena, &store->long_values, (String){kept, packed.length}, kept);
    }
    out->length = start;
    add_number(out, TAG_ELSEWHERE);
    buffer_add(out, BYTES_OF(kept));
}

static const Value *take_value(Unpacker *reader) {
    size_t tag = take_number(reader);
    if (tag == TAG_ABSENT)
        return NULL;
    if (tag == TAG_ELSEWHERE) {
        Unpacker elsewhere = {.arena = reader->arena};
        take_bytes(reader, (void *)&elsewhere.at, sizeof elsewhere.at);
        return take_value(&elsewhere);
    }
    size_t bits = take_number(reader);
    Value *value = ARENA_NEW(reader->arena, Value);
    *value = (Value){.kind = (ValueKind)tag, .flags = (unsigned)(bits >> 1), .boolean = bits & 1};
    value->spelling = take_string(reader).bytes;
    if (tag == VALUE_STRING || tag == VALUE_NUMBER) {
        value->text = take_string(reader);
        return value;
    }
    for (size_t left = take_number(reader); left > 0; left--) {
        if (tag == VALUE_ARRAY) {
            value_push(reader->arena, value, take_value(reader));
        } else {
            String key = take_string(reader);
            value_add_member(reader->arena, value, key, take_value(reader));
        }
    }
    return value;
}

static void add_patch(Buffer *out, CaseStore *store, const Patch *patch) {
    add_number(out, patch->where);
    add_number(out, (size_t)patch->op << 1 | patch->verbatim);
    add_string(out, patch->path);
    add_shared_value(out, store, patch->value);
}

static Patch take_patch(Unpacker *reader) {
    Patch patch = {.where = (PatchPlace)take_number(reader)};
    size_t bits = take_number(reader);
    patch.op = (PatchOp)(bits >> 1);
    patch.verbatim = bits & 1;
    patch.path = take_string(reader);
    patch.value = take_value(reader);
    return patch;
}

const PackedCase *case_pack(Arena *scratch, CaseStore *store, const Case *fuzz_case) {
    Buffer out = {.arena = scratch};
    add_text(&out, fuzz_case->id);
    add_text(&out, fuzz_case->input);
    add_shared_value(&out, store, fuzz_case->value);
    add_number(&out, fuzz_case->patches.count);
    LIST_EACH (const Patch, patch, &fuzz_case->patches)
        add_patch(&out, store, patch);
    add_number(&out, fuzz_case->sequence.kind);
    add_text(&out, fuzz_case->sequence.step);
    add_number(&out, fuzz_case->sequence.times);
    add_number(&out, fuzz_case->mode);
    add_number(&out, fuzz_case->auth);
    add_number(&out, fuzz_case->family);
    add_number(&out, fuzz_case->rank);
    add_number(&out, fuzz_case->pinned);
    if (fuzz_case->pinned) {
        add_number(&out, fuzz_case->found);
        buffer_add(&out, (String){(const char *)&fuzz_case->location, sizeof(Location)});
    }
    return arena_duplicate(store->arena, out.bytes, out.length);
}

Case case_unpack(Arena *arena, const PackedCase *packed) {
    Unpacker reader = {.arena = arena, .at = (const char *)packed};
    Case fuzz_case = {.id = take_string(&reader).bytes};
    fuzz_case.input = take_string(&reader).bytes;
    fuzz_case.value = take_value(&reader);
    for (size_t left = take_number(&reader); left > 0; left--) {
        Patch patch = take_patch(&reader);
        LIST_PUSH(arena, &fuzz_case.patches, patch);
    }
    fuzz_case.sequence.kind = (SequenceKind)take_number(&reader);
    fuzz_case.sequence.step = take_string(&reader).bytes;
    fuzz_case.sequence.times = take_number(&reader);
    fuzz_case.mode = (CaseMode)take_number(&reader);
    fuzz_case.auth = (CaseAuth)take_number(&reader);
    fuzz_case.family = (Family)take_number(&reader);
    fuzz_case.rank = (CaseRank)take_number(&reader);
    fuzz_case.pinned = take_number(&reader);
    if (fuzz_case.pinned) {
        fuzz_case.found = (Finding)take_number(&reader);
        take_bytes(&reader, &fuzz_case.location, sizeof(Location));
    }
    return fuzz_case;
}
