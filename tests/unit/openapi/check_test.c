/* Judging requests and responses. Most rows are exchanges that must raise no alarm. */
#include "openapi/specs.h"

/* `lines` is "Name: value", several joined by newlines, or NULL. */
static Headers headers_of(Arena *arena, const char *lines) {
    Headers headers = {0};
    String rest = string_of(lines);
    for (String line, name, value; string_next_piece(&rest, '\n', &line);)
        if (string_cut(line, ':', &name, &value))
            LIST_PUSH(arena, &headers, (Header){name, string_trim(value)});
    return headers;
}

typedef struct {
    const char *keys, *target, *expected, *headers, *body;
} RequestRow;

static void check_requests(Arena *arena, const char *version, const char *path,
                           const RequestRow *rows, size_t count) {
    int wrong = 0;
    for (const RequestRow *row = rows; row < rows + count; row++) {
        Request request = {.method = "POST",
                           .base_url = STRING("http://api.example/v1"),
                           .target = string_of(row->target),
                           .headers = headers_of(arena, row->headers),
                           .body = string_of(row->body)};
        Validation validation =
            openapi_check_request(arena, operation_of(arena, version, path, row->keys), &request);
        wrong += wrong_if_differs(row->keys, row->body ? row->body : row->target,
                                  verdict_of(arena, &validation), row->expected);
    }
    assert_int_equal(wrong, 0);
}

#define PARAMETER(keys) "parameters: [{name: n, " keys "}]"
#define QUERY(schema) PARAMETER("in: query, schema: " schema)
#define INTEGERS "{type: array, items: {type: integer}}"

TEST(a_query_is_read_as_a_server_would) {
    static const RequestRow rows[] = {
        {QUERY("{type: string}"), "/a?n=false", ""},
        {QUERY("{type: string}"), "/a?n=12345", ""},
        {QUERY("{type: string, maxLength: 3}"), "/a?n=%C3%A9+x", ""},
        {QUERY("{type: integer}"), "/a?n=-007&other=x", ""},
        {QUERY("{type: integer}"), "/a?n=x", "query.n: must be an integer, not a string"},
        {QUERY("{type: integer}"), "/a?n=1&n=x", "query.n: must be an integer, not a string"},
        {QUERY("{type: integer, maximum: 5}"), "/a?n=6", "query.n: must be at most 5"},
        {QUERY("{type: integer, nullable: true}"), "/a?n=", ""},
        {QUERY("{type: boolean}"), "/a?n=true", ""},
        {QUERY("{enum: [1, all]}"), "/a?n=1", ""},
        {QUERY("{oneOf: [{type: integer}, {enum: [all]}]}"), "/a?n=all", ""},
        {QUERY("{oneOf: [{type: integer}, {type: string}]}"), "/a?n=1", ""},
        {QUERY("{anyOf: [{type: integer}, " INTEGERS "]}"), "/a?n=1&n=2", ""},
        {QUERY(INTEGERS), "/a?n=1", ""},
        {QUERY(INTEGERS), "/a?n[]=1&n[]=2", ""},
        {QUERY(INTEGERS), "/a?n[x]=y", ""},
        {QUERY(INTEGERS), "/a?n=1&n=x", "query.n[1]: must be an integer, not a string"},
        {QUERY("{type: array, items: {type: object}}"), "/a?n=%7B%7D", "skipped"},
        {QUERY("{properties: {at: {type: object}}}"), "/a?at=%7B%7D", "skipped"},
        {"parameters: [{name: v, in: query}, {name: n, in: query, schema: {properties: {v: {type: "
         "integer}}}}]",
         "/a?v=x", ""},
        {PARAMETER("in: query, required: true"), "/a?nn=1", "query.n: is required"},
        {PARAMETER("in: query, required: true"), "/a?n", ""},
        {PARAMETER("in: query, required: true, schema: {properties: {x: {}}}"), "/a", ""},
        {PARAMETER("in: query, allowEmptyValue: true, schema: {type: boolean}"), "/a?n=", ""},
        {PARAMETER("in: query, style: deepObject, schema: {properties: {at: {properties: "
                   "{x: {type: integer}}}}}"),
         "/a?n%5Bat%5D%5Bx%5D=y", "query.n.at.x: must be an integer, not a string"},
        {PARAMETER("in: query, content: {application/json: {schema: {required: [x]}}}"),
         "/a?n=%7B%7D", "query.n.x: is required"},
    };
    check_requests(arena, V3_0, "/a", rows, COUNT_OF(rows));
}

#define COLLECTION(format) PARAMETER("in: query, type: array, items: {type: integer}" format)

TEST(swagger_lists_are_read_by_their_collection_format) {
    static const RequestRow rows[] = {
        {COLLECTION(""), "/a?n=1,2", ""},
        {COLLECTION(", collectionFormat: ssv"), "/a?n=1%202", ""},
        {COLLECTION(", collectionFormat: tsv"), "/a?n=1%092", ""},
        {COLLECTION(", collectionFormat: pipes"), "/a?n=1|2", ""},
        {COLLECTION(", collectionFormat: multi"), "/a?n=1&n=2", ""},
        {COLLECTION(", collectionFormat: multi"), "/a?n=1,2",
         "query.n[0]: must be an integer, not a string"},
        {PARAMETER("in: formData, type: array, items: {type: integer}"), "/a", "",
         "Content-Type: application/x-www-form-urlencoded", "n=1%2C2"},
    };
    check_requests(arena, SWAGGER, "/a", rows, COUNT_OF(rows));
}

#define NUMBERED PARAMETER("in: path, schema: {type: integer}")

TEST(a_path_is_matched_from_its_end) {
    static const RequestRow rows[] = {
        {NUMBERED, "/v1/bins/7/size", ""},
        {NUMBERED, "/bins/x/size", "path.n: must be an integer, not a string"},
        {NUMBERED, "/bins/x/size/", "path.n: must be an integer, not a string"},
        {NUMBERED, "/bins/../size", "skipped"},
        {NUMBERED, "/bins//size", "skipped"},
        {NUMBERED, "/elsewhere", "skipped"},
    };
    check_requests(arena, V3_0, "/v1/bins/{n}/size", rows, COUNT_OF(rows));
    check_requests(arena, V3_0, "/a/{n}{.type}", &(RequestRow){NUMBERED, "/a/7.json", "skipped"},
                   1);
    check_requests(arena, V3_0, "/files/{name}.{n}", &(RequestRow){NUMBERED, "/files/a.b.7", ""},
                   1);
}

TEST(headers_and_cookies_are_checked) {
    static const RequestRow rows[] = {
        {PARAMETER("in: header, required: true"), "/a", "header.n: is required"},
        {PARAMETER("in: header, required: true, schema: " INTEGERS), "/a", "", "N: 1, 2\nn: 3"},
        {"parameters: [{name: Content-Length, in: header, required: true}]", "/a", ""},
        {PARAMETER("in: cookie, required: true"), "/a", "cookie.n: is required", "Cookie: nn=1"},
        {PARAMETER("in: cookie, schema: {type: integer, maximum: 1}"), "/a",
         "cookie.n: must be at most 1", "Cookie: a=b; n=2"},
    };
    check_requests(arena, V3_0, "/a", rows, COUNT_OF(rows));
}

#define COUNTED "{schema: {type: object, required: [n], properties: {n: {type: integer}}}}"
#define BODY(type, media) "requestBody: {required: true, content: {" type ": " media "}}"
#define JSON "Content-Type: application/json"
#define FORM_TYPE "application/x-www-form-urlencoded"
#define PART(value)                                                                                \
    "--b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n" value "\r\n--b--\r\n"
#define MULTIPART "Content-Type: multipart/form-data; boundary=b"

TEST(a_request_body_is_read_by_its_media_type) {
    static const RequestRow rows[] = {
        {BODY("application/json", COUNTED), "/a", "", JSON "; charset=UTF-8", "{\"n\": 1}"},
        {BODY("application/json", COUNTED), "/a", "body.n: is required", JSON, "{}"},
        {BODY("application/json", COUNTED), "/a", "body: is not valid JSON", JSON, "{"},
        {BODY("application/json", COUNTED), "/a", "body: is required"},
        {BODY("application/json", COUNTED), "/a", "header.Content-Type: must be application/json",
         "Content-Type: text/plain", "x"},
        {"requestBody: {content: {application/json: " COUNTED "}}", "/a", "", JSON},
        {BODY("application/xml", COUNTED), "/a", "skipped", "Content-Type: application/xml",
         "<a/>"},
        {BODY(FORM_TYPE, COUNTED), "/a", "", "Content-Type: " FORM_TYPE, "n=1&more=2"},
        {BODY(FORM_TYPE, COUNTED), "/a", "body.n: is required", "Content-Type: " FORM_TYPE},
        {BODY(FORM_TYPE, "{schema: {type: string}}"), "/a", "skipped", "Content-Type: " FORM_TYPE,
         "n=1"},
        {BODY("multipart/form-data", COUNTED), "/a", "", MULTIPART, PART("1")},
        {BODY("multipart/form-data", COUNTED), "/a", "body.n: must be an integer, not a string",
         MULTIPART, PART("x")},
        {BODY("multipart/form-data", COUNTED), "/a", "body: is not a valid multipart body",
         MULTIPART, "--b\r\n"},
    };
    check_requests(arena, V3_0, "/a", rows, COUNT_OF(rows));
}

#define AS_JSON "{content: {application/json: " COUNTED "}}"
#define HTML "Content-Type: text/html"

static const struct {
    const char *responses;
    int status;
    const char *headers, *body, *expected, *method, *target;
} answers[] = {
    {"200: " AS_JSON, 200, JSON, "{\"n\": 1}", ""},
    {"200: " AS_JSON, 200, JSON, "\xEF\xBB\xBF{\"n\": 1}", ""},
    {"200: " AS_JSON, 200, "Content-Type: Application/Problem+JSON", "{}", "body.n: is required"},
    {"200: " AS_JSON, 200, JSON, "{\"n\":1}oops", "body: is not valid JSON"},
    {"200: " AS_JSON, 200, JSON ";stream=watch", "{\"n\":1}\n{\"n\":2}", "skipped"},
    {"200: " AS_JSON, 200, JSON, "", "body: must be JSON, but is empty"},
    {"200: " AS_JSON, 200, HTML, "<p>", "header.Content-Type: must be application/json"},
    {"200: " AS_JSON, 200, NULL, "<p>", "skipped"},
    {"200: " AS_JSON, 200, JSON, "", "", "HEAD"},
    {"200: {content: {'': {}}}", 200, JSON, "{}", ""},
    {"200: {}", 200, HTML, "<p>", ""},
    {"200: {content: {'*/*': {schema: {type: string}}}}", 200, HTML, "<p>", "skipped"},
    {"200: {content: {'*/*': {schema: {type: object}}}}", 200, NULL, "", ""},
    {"200: {content: {application/json: {schema: {format: binary}}}}", 200, JSON, "\xFF",
     "skipped"},
    {"200: {}, 404: {}", 409, NULL, "",
     "status: 409 is not documented (the operation lists 200, 404)"},
    {"404: {}, 4XX: " AS_JSON ", default: {}", 404, JSON, "{}", ""},
    {"404: {}, 4XX: " AS_JSON ", default: {}", 409, JSON, "{}", "body.n: is required"},
    {"404: {}, 4XX: " AS_JSON ", default: {}", 500, JSON, "{}", ""},
    {"default: " AS_JSON, 204, NULL, "", ""},
    {"default: " AS_JSON, 304, JSON, "", ""},
    {"default: " AS_JSON, 301, HTML, "<a>Moved</a>", ""},
    {"", 200, NULL, "", "skipped"},
    {"200: {}", 404, NULL, "", "skipped", "GET", "/bins/../size"},
    {"200: {}", 404, NULL, "", "skipped", "GET", "/bins/./size"},
    {"200: {}", 404, NULL, "", "skipped", "GET", "/bins//size"},
    {"200: {}", 404, NULL, "", "skipped", "GET", "/bins/a%2Fb/size"},
};

TEST(a_response_is_judged_by_status_media_type_and_body) {
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        const char *keys = text_format(arena, "responses: {%s}", answers[i].responses);
        Request request = {.method = answers[i].method ? answers[i].method : "GET",
                           .target =
                               string_of(answers[i].target ? answers[i].target : "/bins/a/size")};
        Response response = {answers[i].status, headers_of(arena, answers[i].headers),
                             .body = string_of(answers[i].body)};
        ResponseCheck check = openapi_check_response(
            arena, operation_of(arena, V3_0, "/bins/{name}/size", keys), &request, &response, NULL);
        wrong +=
            wrong_if_differs(keys, text_format(arena, "%d %s", response.status, answers[i].body),
                             verdict_of(arena, &check.validation), answers[i].expected);
        assert_int_equal(check.undocumented, strstr(answers[i].expected, "not documented") != NULL);
    }
    assert_int_equal(wrong, 0);
}

RUN_TESTS(CASE(a_query_is_read_as_a_server_would),
          CASE(swagger_lists_are_read_by_their_collection_format),
          CASE(a_path_is_matched_from_its_end), CASE(headers_and_cookies_are_checked),
          CASE(a_request_body_is_read_by_its_media_type),
          CASE(a_response_is_judged_by_status_media_type_and_body))
