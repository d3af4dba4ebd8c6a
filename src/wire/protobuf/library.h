/* library.h: libprotobuf, as C sees it. Internal to `wire`.
 *
 * C++ includes this header too, so it uses none of our own types. A pool is filled and then sealed
 * by one thread; after that any number may read it. Names last as long as their pool. */
#ifndef AAT_WIRE_PROTOBUF_LIBRARY_H
#define AAT_WIRE_PROTOBUF_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most files in a pool. The library follows imports by recursion. */
#define PROTOBUF_FILE_LIMIT 2000

typedef struct ProtobufPool ProtobufPool;
typedef struct ProtobufMessage ProtobufMessage; /* a message type */
typedef struct ProtobufEnum ProtobufEnum;

/* What a pool asks of its maker until it is sealed. */
typedef struct {
    /* The text of the .proto file of that import name, or NULL. It must last until the seal. */
    const char *(*read_source)(void *state, const char *name, size_t *length);
    /* Line and column count from 1; 0 means unknown. */
    void (*report)(void *state, const char *file, int line, int column, const char *message);
    void *state;
} ProtobufHost;

/* `fallback`, which may be NULL, is asked for the types in an Any that this pool lacks. If
 * `forgiving`, an import that cannot be found is no error. */
ProtobufPool *protobuf_pool_create(const ProtobufHost *host, const ProtobufPool *fallback,
                                   bool forgiving);
void protobuf_pool_destroy(ProtobufPool *pool);

/* A serialized FileDescriptorSet, or one FileDescriptorProto. False if it is not one. */
bool protobuf_add_set(ProtobufPool *pool, const char *bytes, size_t length);
bool protobuf_add_file(ProtobufPool *pool, const char *bytes, size_t length);

/* A .proto file, by the name that the host knows. */
void protobuf_add_source(ProtobufPool *pool, const char *name);

/* An import of an added descriptor that the pool lacks and has not named before, or NULL. */
const char *protobuf_next_missing_import(ProtobufPool *pool);

/* Links the types. False after it has reported a problem. */
bool protobuf_pool_seal(ProtobufPool *pool);

typedef struct {
    const char *service, *name;
    const ProtobufMessage *request, *reply;
    bool takes_stream, gives_stream;
} ProtobufMethod;

/* The kinds that JSON can tell apart. */
typedef enum {
    PROTOBUF_INT32,
    PROTOBUF_INT64,
    PROTOBUF_UINT32,
    PROTOBUF_UINT64,
    PROTOBUF_DOUBLE,
    PROTOBUF_FLOAT,
    PROTOBUF_BOOL,
    PROTOBUF_ENUM,
    PROTOBUF_STRING,
    PROTOBUF_MESSAGE,
    PROTOBUF_BYTES,
} ProtobufKind;

/* For a map, `kind`, `message` and `enumeration` describe its values. */
typedef struct {
    const char *name, *json_name;
    const char *oneof; /* or NULL */
    bool is_list, is_map;
    ProtobufKind kind;
    const ProtobufMessage *message;
    const ProtobufEnum *enumeration;
} ProtobufField;

/* The functions that take an index give false, or NULL, past the end. */
bool protobuf_method(const ProtobufPool *pool, size_t index, ProtobufMethod *method);
bool protobuf_field(const ProtobufMessage *message, size_t index, ProtobufField *field);
const char *protobuf_enum_value(const ProtobufEnum *enumeration, size_t index);

/* By full name; NULL if there is none. */
const ProtobufMessage *protobuf_find_message(const ProtobufPool *pool, const char *name);
const char *protobuf_message_name(const ProtobufMessage *message);

/* Receives the result of a conversion or, if that fails, the reason. */
typedef struct {
    void (*write)(void *state, const char *bytes, size_t length);
    void *state;
} ProtobufSink;

/* The serialized options of the method at `index`. */
void protobuf_method_options(const ProtobufPool *pool, size_t index, ProtobufSink sink);

/* The same for a field, and the comment on it. Returns whether it is `required`, as in proto2. */
bool protobuf_field_notes(const ProtobufMessage *message, size_t index, ProtobufSink options,
                          ProtobufSink comment);

/* The files that were added and all that they import, as a FileDescriptorSet. */
void protobuf_write_set(const ProtobufPool *pool, ProtobufSink sink);

/* From proto3 JSON to the binary form, and back. Decoding writes the fields that hold their zero
 * value, and only the `@type` of an Any whose type is unknown. */
bool protobuf_encode(const ProtobufPool *pool, const ProtobufMessage *message, const char *json,
                     size_t length, ProtobufSink sink);
bool protobuf_decode(const ProtobufPool *pool, const ProtobufMessage *message, const char *bytes,
                     size_t length, ProtobufSink sink);

#ifdef __cplusplus
}
#endif

#endif
