/* Server reflection. Its method streams both ways, but a stream of one question and one answer is
 * the same on the wire as a unary call. */
#include "base/encoding.h"
#include "data/json.h"
#include "wire/grpc_call.h"
#include "wire/proto_services.h"
#include "wire/protobuf/pool.h"
#include "wire/protobuf/types.h"

/* These keep a server that invents names without end from holding us for ever. */
#define IMPORT_LIMIT 1000
#define SERVICE_LIMIT 1000

static const char *const versions[] = {"v1", "v1alpha"};

typedef struct {
    Arena *arena;
    const WireCall *call;
    ProtobufPool *pool;
    size_t version;
    const char *problem; /* the first that the pool reported */
    Exchange failure;
} Inquiry;

static bool give_up(Inquiry *inquiry, const char *reason) {
    Arena *arena = inquiry->arena;
    String service = rpc_service(inquiry->call->request->target);
    inquiry->failure = exchange_failure(
        arena, WIRE_NOT_SENT, CATEGORY_ADAPTER, "cannot learn %s from %s by reflection: %s",
        service.length > 0 ? string_quote(arena, service) : "the services",
        address_name(arena, &inquiry->call->address), reason);
    return false;
}

/* The server's binary answer, from the newest version that it has. NULL on failure. */
static const Response *send_question(Inquiry *inquiry, String question) {
    Arena *arena = inquiry->arena;
    for (; inquiry->version < COUNT_OF(versions); inquiry->version++) {
        String rpc =
            string_format(arena, "grpc.reflection.%s.ServerReflection/ServerReflectionInfo",
                          versions[inquiry->version]);
        inquiry->failure = grpc_call(arena, inquiry->call, rpc, question);
        const Response *response = inquiry->failure.response;
        if (!response || grpc_has_code(response, GRPC_OK))
            return response;
        if (!grpc_has_code(response, GRPC_UNIMPLEMENTED)) {
            give_up(inquiry, text_format(arena, "it answered %s %s", response->grpc_code,
                                         string_quote(arena, response->grpc_message)));
            inquiry->failure.category = error_category_of_status(response->status);
            return NULL;
        }
    }
    give_up(inquiry, inquiry->call->request->target.length > 0
                         ? "it does not offer reflection; set `proto` to its .proto files instead"
                         : "it does not offer reflection; give its .proto file or a descriptor set "
                           "instead, and this address as --url");
    return NULL;
}

const Value *reflection_read_answer(Arena *arena, const ProtoTypes *types, String bytes) {
    String json;
    return message_decode(arena, types_standard(types, "aat.reflection.Answer"), bytes, &json,
                          &(Error){.arena = arena})
               ? json_parse(arena, json, NULL)
               : NULL;
}

static const Value *files_of(const Value *answer) {
    return value_get(value_get(answer, "files"), "descriptors");
}

bool reflection_add_files(Arena *arena, const Value *answer, ProtobufPool *pool) {
    String bytes;
    VALUE_EACH_ITEM (file, files_of(answer))
        if (!base64_decode(arena, value_as_string(file), &bytes) ||
            !protobuf_add_file(pool, bytes.bytes, bytes.length))
            return false;
    return true;
}

static bool ask(Inquiry *inquiry, const char *question_key, String subject, const Value **answer) {
    Arena *arena = inquiry->arena;
    const ProtoTypes *types = inquiry->call->options->proto;
    Error error = {.arena = arena};
    Value *question = value_object(arena);
    value_add(arena, question, question_key, value_string(arena, subject));
    String bytes;
    if (!message_encode(arena, types_standard(types, "aat.reflection.Question"),
                        json_encode(arena, question), &bytes, &error))
        return give_up(inquiry, error_message(arena, &error));
    const Response *response = send_question(inquiry, bytes);
    if (!response)
        return false;
    *answer = reflection_read_answer(arena, types, response->body);
    return *answer || give_up(inquiry, "its answer does not parse");
}

/* Asks for the file that `subject` names or contains, and adds what comes back to the pool. */
static bool fetch(Inquiry *inquiry, const char *question_key, String subject, bool required) {
    Arena *arena = inquiry->arena;
    const Value *answer = NULL;
    if (!ask(inquiry, question_key, subject, &answer))
        return false;
    if (required && value_count(files_of(answer)) == 0)
        return give_up(inquiry, "it has no such service");
    return reflection_add_files(arena, answer, inquiry->pool) ||
           give_up(inquiry, "it sent a descriptor that does not parse");
}

static void keep_first_problem(void *state, const char *file, int line, int column,
                               const char *message) {
    (void)line, (void)column;
    Inquiry *inquiry = state;
    if (!inquiry->problem && !text_equal(message, "File not found."))
        inquiry->problem = string_printable(
            inquiry->arena, string_format(inquiry->arena, "%s: %s", file, pool_explain(message)));
}

/* An import that the server cannot supply is forgiven: it is usually one that only defines options.
 */
static bool fetch_all(Inquiry *inquiry, String service) {
    if (!fetch(inquiry, "fileContainingSymbol", service, true))
        return false;
    const char *import;
    for (int i = 0; (import = protobuf_next_missing_import(inquiry->pool)); i++) {
        if (i == IMPORT_LIMIT)
            return give_up(inquiry,
                           text_format(inquiry->arena, "it has more than the limit of %d imports",
                                       IMPORT_LIMIT));
        if (!fetch(inquiry, "fileByFilename", string_of(import), false))
            return false;
    }
    return protobuf_pool_seal(inquiry->pool) ||
           give_up(inquiry, inquiry->problem ? inquiry->problem : "its descriptors do not link");
}

bool grpc_reflect(Arena *arena, const WireCall *call, Exchange *failure) {
    const ProtoTypes *types = call->options->proto;
    String service = rpc_service(call->request->target);
    Inquiry inquiry = {.arena = arena, .call = call};
    inquiry.pool =
        protobuf_pool_create(&(ProtobufHost){.report = keep_first_problem, .state = &inquiry},
                             types_standard(types, "google.rpc.Status").pool, true);
    if (!fetch_all(&inquiry, service)) {
        protobuf_pool_destroy(inquiry.pool);
        *failure = inquiry.failure;
        return false;
    }
    types_learn(types, service, inquiry.pool);
    return true;
}

Exchange grpc_reflect_all(Arena *arena, const WireCall *call) {
    Inquiry inquiry = {.arena = arena, .call = call};
    const Value *answer = NULL;
    if (!ask(&inquiry, "listServices", STRING("*"), &answer))
        return inquiry.failure;
    const Value *all = value_get(value_get(answer, "services"), "all");
    Value *names = value_array(arena);
    if (value_count(all) > SERVICE_LIMIT) {
        give_up(&inquiry, text_format(arena, "it has more than the limit of %d", SERVICE_LIMIT));
        return inquiry.failure;
    }
    for (size_t i = 0; i < value_count(all); i++) {
        Request request = *call->request;
        request.target = value_as_string(value_get(value_at(all, i), "name"));
        if (string_starts_with(request.target, STRING("grpc.")) || !http_is_token(request.target))
            continue;
        WireCall own = *call;
        own.request = &request;
        if (!grpc_reflect(arena, &own, &inquiry.failure))
            return inquiry.failure;
        value_push(arena, names, value_string(arena, request.target));
    }
    Response *response = ARENA_NEW(arena, Response);
    response->body = json_encode(arena, names);
    return (Exchange){.response = response};
}

bool proto_reflect_services(Arena *arena, Client *client, const Request *request,
                            const ProtoTypes *types, NameList *services, Error *error) {
    Request question = {.protocol = PROTOCOL_GRPC,
                        .method = "GRPC",
                        .base_url = request->base_url,
                        .target = STRING(""),
                        .headers = request->headers};
    if (!proto_types_load(types, error))
        return false;
    Exchange exchange = client_send(arena, client, &question, &(SendOptions){.proto = types});
    if (!exchange.response)
        return error_fail(error, "%s", exchange.reason);
    const Value *names = json_parse(arena, exchange.response->body, NULL);
    VALUE_EACH_ITEM (name, names)
        names_add_unique(arena, services, string_to_text(arena, name->text));
    return true;
}
