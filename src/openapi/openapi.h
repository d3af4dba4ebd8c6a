/* openapi.h: one model for Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2.
 *
 * Loading parses the document and lists its operations. An operation, its schemas and the files
 * that they refer to are compiled on first use. Everything is read-only, lives as long as the
 * arena given to the loader, and may be used from any thread. */
#ifndef AAT_OPENAPI_OPENAPI_H
#define AAT_OPENAPI_OPENAPI_H

#include "model/style.h"
#include "openapi/schema.h"

#define OPENAPI_SIZE_LIMIT ((size_t)128 * 1024 * 1024)

typedef struct {
    const char *name;
    ParameterLocation location;
    ParameterStyle style;
    bool explode, required, deprecated, allow_empty;
    const Schema *schema;  /* NULL for anything */
    const Value *examples; /* an array, or NULL; the schema may have more */
    String description;

    /* For a path parameter whose value holds slashes: its segments, each a word, `*` for any one or
     * `**` for all the rest. Else NULL. */
    const char *segments;

    /* For a form field: whether its style is declared; and its media types as written, or NULL. */
    bool has_style;
    const char *content_type;
} OpenApiParameter;

typedef LIST(OpenApiParameter) OpenApiParameters;

/* In the order of preference. For MEDIA_NOTATION, see notation.h. */
typedef enum { MEDIA_JSON, MEDIA_FORM, MEDIA_MULTIPART, MEDIA_NOTATION, MEDIA_OTHER } MediaKind;

/* A body in one media type. Swagger's `body` and `formData` parameters become these. */
typedef struct {
    const char *type; /* as written; it may be a range, and a range of all types is MEDIA_JSON */
    MediaKind kind;
    const Schema *schema;        /* NULL for anything */
    const Value *examples;       /* an array, or NULL; the schema may have more */
    OpenApiParameters encodings; /* the form fields that declare a style or a type */
    const Schema *item_schema;   /* of each event of a stream, or NULL */
} OpenApiMedia;

typedef LIST(OpenApiMedia) OpenApiContent;

typedef struct OpenApiEntry OpenApiEntry;

typedef struct {
    const char *name;
    const OpenApiEntry *target; /* a link to an operation that is not listed is dropped */
    const Value *parameters;    /* name to constant or runtime expression, as written; or NULL */
    const Value *request_body;  /* as written, or NULL */
} OpenApiLink;

typedef struct {
    const char *key; /* "201", "4XX" or "default" */
    int low, high;   /* the statuses covered; 0 and 999 for the default */
    String description;
    OpenApiContent content;
    OpenApiParameters headers;
    LIST(OpenApiLink) links;
} OpenApiResponse;

typedef enum {
    SECURITY_API_KEY,
    SECURITY_BASIC,
    SECURITY_BEARER, /* OAuth2 and OpenID Connect too */
    SECURITY_OTHER,
} SecurityKind;

typedef struct {
    const char *name;
    SecurityKind kind;
    ParameterLocation location; /* where the credential travels, */
    const char *parameter;      /* and under what name; NULL for mutual TLS or an unknown scheme */
} OpenApiScheme;

/* Schemes that are needed together. */
typedef LIST(OpenApiScheme) OpenApiRequirement;

/* What is known of an operation without compiling it. */
struct OpenApiEntry {
    size_t index;       /* in the document's `entries` */
    const char *id;     /* the operationId, or NULL */
    const char *name;   /* of A-Za-z0-9_-, unique in any case: from the id, else method and path */
    const char *method; /* in upper case */
    const char *path;   /* the key under `paths` */
    NameList tags;
    String summary, description;
    bool deprecated;
    const Value *source;
};

typedef struct {
    const OpenApiEntry *entry;

    /* Why the operation cannot be used, or NULL. With a defect the lists below are empty, and
     * checks answer "not validated". */
    const char *defect;

    const char *path; /* the entry's, less any ?query, #fragment or router's marks in its braces */
    const char *base_path; /* the path of its first server, without a final slash; may be "" */

    /* The path item's too. Every {name} of the path has one. Accept, Content-Type,
     * Content-Length and Authorization headers are left out. */
    OpenApiParameters parameters;

    OpenApiContent body; /* empty if it takes none */
    bool body_required;

    LIST(OpenApiResponse) responses; /* codes in rising order, then ranges, then the default */

    LIST(OpenApiRequirement) security; /* any one of them is enough */
    bool needs_credentials;            /* there are requirements, and none is empty */

    bool may_stream;            /* one of the types of its success is that of a stream */
    const struct OpenApi *spec; /* NULL with a defect */

    const char *accept; /* what an Accept parameter offers, "" if nothing; NULL if it has none */
} OpenApiOperation;

typedef struct OpenApi {
    const char *name;    /* the path or URL that it was loaded from */
    const char *version; /* "2.0", "3.1.0" */
    String title, description;
    const char *base_path;
    const Value *root;
    LIST(OpenApiEntry) entries; /* in written order; webhooks and callbacks are not listed */
    struct OpenApiState *state;
} OpenApi;

/* Both return NULL and fill `error` if the document cannot be read, is no OpenAPI document, or has
 * a `$ref` to a URL while `remote` is NULL. They add no warnings: see openapi_warnings. */
const OpenApi *openapi_load(Arena *arena, const char *path, const RemoteFetcher *remote,
                            Error *error);

/* Borrows `text`. `name` is the path or URL against which its references are resolved. A document
 * that came from a URL cannot refer to files. */
const OpenApi *openapi_parse(Arena *arena, const char *name, String text,
                             const RemoteFetcher *remote, Error *error);

/* NULL if there is none. The first of a repeated operationId wins. `method` is in any case, and
 * the names inside the braces of `path` need not agree. */
const OpenApiEntry *openapi_find(const OpenApi *spec, const char *operation_id);
const OpenApiEntry *openapi_find_route(const OpenApi *spec, const char *method, const char *path);

/* Never NULL: look at `defect`. After the first call it costs one atomic load. */
const OpenApiOperation *openapi_operation(const OpenApi *spec, const OpenApiEntry *entry);

/* Adds a warning for each flaw that compiling has met since the last call: disabled operations and
 * broken references. A pattern that does not compile gets a note, and so does a keyword that cannot
 * be read. */
void openapi_warnings(const OpenApi *spec, Error *error);

/* Whether most of the operations written just before this one take the parameter too, so that one
 * piece of code is likely to read it for them all. False for the first few that take it. */
bool openapi_parameter_is_common(const OpenApiOperation *operation,
                                 const OpenApiParameter *parameter);

/* The rest give NULL when there is none. */

/* Header names are compared without regard to case. */
const OpenApiParameter *openapi_parameter(const OpenApiOperation *operation,
                                          ParameterLocation location, String name);

/* By code, else by range, else the default. NULL means that the status is undocumented. */
const OpenApiResponse *openapi_response(const OpenApiOperation *operation, int status);

/* The entry that covers a Content-Type: the same type, else a range, else JSON for JSON. Among
 * equals, the first whose parameters agree best. */
const OpenApiMedia *openapi_media(const OpenApiContent *content, String content_type);

/* The measure behind that choice: higher is better, and 0 is not at all. */
int openapi_media_coverage(const OpenApiMedia *media, String content_type);

/* The entry to send or read: JSON, else form, else multipart, else XML, else the first. */
const OpenApiMedia *openapi_preferred_media(const OpenApiContent *content);

/* The JSON schema of the first 2xx response that has one; of the default if no 2xx is listed. */
const Schema *openapi_success_schema(const OpenApiOperation *operation);

MediaKind media_kind_of(String content_type);

/* Whether a path parameter's decoded value leads nowhere but to its own operation: it has the
 * segments that are declared, and none is empty, `.` or `..`. */
bool openapi_keeps_route(const OpenApiParameter *parameter, String value);

#endif
