/* Checks of a template against the types of its method. */
#include "data/json_path.h"
#include "wire/protobuf/types.h"

bool proto_check_method(const ProtoTypes *types, String rpc, Location location, Error *error) {
    Method method;
    return types_find_method(types, rpc, &method, location, error) != METHOD_INVALID;
}

/* A place in a message is described as the field that would hold it. */
static ProtobufField root_of(MessageType type) {
    return (ProtobufField){.json_name = "", .kind = PROTOBUF_MESSAGE, .message = type.message};
}

static bool is_collection(const ProtobufField *place) {
    return place->is_list || place->is_map;
}

static void enter_collection(ProtobufField *place) {
    place->is_list = place->is_map = false;
}

/* Such as a Struct, which can hold anything. */
static bool is_free_form(const ProtobufField *place) {
    if (is_collection(place) || place->kind != PROTOBUF_MESSAGE)
        return false;
    const char *name = protobuf_message_name(place->message);
    return text_equal(name, "google.protobuf.Struct") || text_equal(name, "google.protobuf.Any") ||
           text_equal(name, "google.protobuf.Value") ||
           text_equal(name, "google.protobuf.ListValue");
}

static bool has_fields(const ProtobufField *place) {
    return !is_collection(place) && place->kind == PROTOBUF_MESSAGE &&
           !message_has_special_json(place->message);
}

static bool check_slot(MessageType request, const LayoutSlot *slot, Error *error) {
    ProtobufField place = root_of(request);
    LIST_EACH (const LayoutStep, step, &slot->field->steps) {
        if (is_free_form(&place))
            break;
        const ProtobufMessage *message = place.message;
        if (is_collection(&place)) {
            enter_collection(&place);
        } else if (step->is_element || !has_fields(&place)) {
            return error_set(error, slot->location, "field \"%s\" is not %s", place.json_name,
                             step->is_element ? "a list" : "an object");
        } else if (!message_find_field(message, step->key, &place)) {
            /* An input may pick the key. */
            return !slot->field->addressable ||
                   message_lacks_field(message, step->key, slot->location, error);
        }
    }
    return true;
}

bool proto_check_message(const ProtoTypes *types, String rpc, const Layout *layout, Error *error) {
    Method method;
    if (types_find_method(types, rpc, &method, NO_LOCATION, NULL) != METHOD_FOUND)
        return true;
    bool passed = true;
    LIST_EACH (const LayoutSlot, slot, &layout->slots) {
        size_t first = error->problems.count;
        if (slot->place == PLACE_BODY && slot->field && !check_slot(method.request, slot, error))
            passed = error_wrap(error, first, slot->location, "input %s",
                                text_quote(error->arena, slot->input));
    }
    return passed;
}

static bool follow_segment(ProtobufField *place, const JsonPathSegment *segment, Error *error) {
    if (place->is_list && segment->kind == SEGMENT_KEY && !segment->is_index) {
        error_fail(error, "\"%s\" is a list, so it has no field %s", place->json_name,
                   string_quote(error->arena, segment->key));
        return error_hint(error, "pick an element, as in %s.0, or all of them, as in %s.#",
                          place->json_name, place->json_name);
    }
    if (!place->is_list && segment->kind != SEGMENT_KEY)
        return error_fail(error, "\"%s\" is not a list", place->json_name);
    if (is_collection(place)) {
        enter_collection(place);
        return true;
    }
    if (!has_fields(place))
        return error_fail(error, "\"%s\" is a single value, so it has no field %s",
                          place->json_name, string_quote(error->arena, segment->key));
    const ProtobufMessage *message = place->message;
    if (!message_find_field(message, segment->key, place))
        return message_lacks_field(message, segment->key, NO_LOCATION, error);
    if (string_is(segment->key, place->json_name))
        return true;
    error_fail(error, "a reply has JSON names, and \"%s\" is the name in the .proto file",
               place->name);
    return error_hint(error, "did you mean \"%s\"?", place->json_name);
}

bool proto_check_reply_path(const ProtoTypes *types, String rpc, String path, Location location,
                            Error *error) {
    Method method;
    Error malformed = {.arena = error->arena};
    const JsonPath *compiled =
        json_path_compile(error->arena, path, JSON_PATH_REWRITTEN, location, &malformed);
    if (!compiled || types_find_method(types, rpc, &method, NO_LOCATION, NULL) != METHOD_FOUND)
        return true;
    JsonPathOutline outline = json_path_outline(error->arena, compiled);
    ProtobufField place = root_of(method.reply);
    place.json_name = protobuf_message_name(place.message);
    size_t first = error->problems.count;
    LIST_EACH (const JsonPathSegment, segment, &outline.segments) {
        if (is_free_form(&place))
            break;
        if (!follow_segment(&place, segment, error))
            return error_wrap(error, first, location, "extract path %s",
                              string_quote(error->arena, path));
    }
    return true;
}
