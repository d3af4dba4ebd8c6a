#include "project/login_block.h"

#include "lang/layout.h"
#include "project/environment_block.h"
#include "project/template_file.h"
#include "wire/auth/login.h"

static bool decode_json_path(Decoder *decoder, const Value *value, void *target) {
    const JsonPath **path = target;
    if (decode_expect_scalar(decoder, value))
        *path = json_path_compile(decoder->arena, value_spelling(value), JSON_PATH_REWRITTEN,
                                  value->location, decoder->error);
    return *path != NULL;
}

static void finish_place(Decoder *decoder, const Value *value, void *target) {
    const AnswerPlace *place = target;
    if (!value_get(value, "path") == !place->header)
        error_set(decoder->error, value->location, "a token's place is either a path or a header");
}

static const Shape place_shape =
    SHAPE_FINISHED(AnswerPlace, "a token's place", finish_place,
                   {"path", decode_json_path, offsetof(AnswerPlace, path)},
                   {"header", decode_filled_text, offsetof(AnswerPlace, header)});

/* As in an extract rule, a bare string is a path. */
static bool decode_place(Decoder *decoder, const Value *value, void *target) {
    return value->kind == VALUE_OBJECT
               ? decode_shape(decoder, value, &place_shape, target)
               : decode_json_path(decoder, value, &((AnswerPlace *)target)->path);
}

static void finish_csrf(Decoder *decoder, const Value *value, void *target) {
    const Csrf *csrf = target;
    if (!csrf->cookie == value_is_unset(value_get(value, "token")))
        error_set(decoder->error, value->location,
                  "csrf needs either cookie or token, to say where the server hands it out");
}

static const Shape csrf_shape =
    SHAPE_FINISHED(Csrf, "a csrf block", finish_csrf,
                   {"header", decode_text, offsetof(Csrf, header), FIELD_REQUIRED},
                   {"cookie", decode_filled_text, offsetof(Csrf, cookie)},
                   {"token", decode_place, offsetof(Csrf, token)},
                   {"path", decode_filled_text, offsetof(Csrf, path)});

static const Shape login_shape =
    SHAPE(Login, "a login",
          {"request", decode_struct, offsetof(Login, request), .detail = &template_request_shape},
          {"baseUrl", decode_base_url, offsetof(Login, base_url)},
          {"token", decode_place, offsetof(Login, token)},
          {"csrf", decode_struct, offsetof(Login, csrf), .detail = &csrf_shape});

static void check_placeholders(Decoder *decoder, const Auth *auth) {
    const Layout *layout =
        template_layout(decoder->arena, &auth->login->request, (OuterHeaders){0});
    LIST_EACH (const LayoutSlot, slot, &layout->slots)
        if (!slot->in_own_conditional && !auth_credential(auth, slot->input))
            error_set(decoder->error, slot->location, "{{%s}} names no entry of \"credentials\"",
                      text_printable(decoder->arena, slot->input));
}

static void compile(Decoder *decoder, const Value *written, Auth *auth) {
    Login *login = ARENA_NEW(decoder->arena, Login);
    login->written = written;
    login->request.location = value_location(value_get(written, "request"));
    auth->login = login;
    auth->is_cookie_session = !value_get(written, "token");
    if (!value_get(written, "request"))
        error_set(decoder->error, auth->location, "login auth needs request");
    else if (decode_shape(decoder, written, &login_shape, login) && !decoder->outline_only &&
             template_compile(decoder->arena, &login->request, decoder->error))
        check_placeholders(decoder, auth);
}

void login_block_decode(Decoder *decoder, const Value *block, Auth *auth) {
    Value *written = value_object(decoder->arena);
    for (const Field *field = login_shape.fields; field->key; field++) {
        const Value *value = value_get(block, field->key);
        if (value_is_unset(value))
            continue;
        value_add(decoder->arena, written, field->key, value);
        if (auth->type != AUTH_LOGIN)
            error_set(decoder->error, decode_key_location(block, field->key),
                      "%s goes only with login auth", field->key);
    }
    if (auth->type == AUTH_LOGIN)
        compile(decoder, written, auth);
}

void login_block_encode(Arena *arena, const Auth *auth, Value *block) {
    VALUE_EACH_MEMBER (member, auth->login ? auth->login->written : NULL)
        value_add_member(arena, block, member->key, member->value);
}
