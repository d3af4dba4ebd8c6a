#include "fuzz/families/vary/site.h"

#include "base/utf8.h"
#include "data/number.h"
#include "names/credential_names.h"
#include "names/words.h"

enum { SEEN_PER_NAME = 8, SEEN_NAME_LIMIT = 2000, SEEN_LENGTH_LIMIT = 200 };

static String seen_key(Arena *arena, String name) {
    Buffer key = {.arena = arena};
    StringList words = name_words(arena, name);
    LIST_EACH (const String, word, &words)
        buffer_add(&key, *word);
    return buffer_string(&key);
}

void survey_note_seen(Arena *arena, Survey *survey, String name, const Value *value) {
    VALUE_EACH_MEMBER (member, value)
        survey_note_seen(arena, survey, member->key, member->value);
    for (size_t i = 0; !survey->writes && i < SEEN_PER_NAME && value_at(value, i); i++)
        survey_note_seen(arena, survey, name, value_at(value, i));
    if (!value_has_text(value) || value->text.length == 0 ||
        value->text.length > SEEN_LENGTH_LIMIT || survey->seen.count >= SEEN_NAME_LIMIT ||
        name_may_be_credential(name))
        return;
    String key = seen_key(arena, name);
    if (!map_get(&survey->seen, key))
        map_put(arena, &survey->seen, key, value_array(arena));
    Value *values = map_get(&survey->seen, key);
    VALUE_EACH_ITEM (known, values)
        if (value_equal(known, value))
            return;
    if (values->count < SEEN_PER_NAME && sample_is_harmless(value))
        value_push(arena, values, value);
}

const Value *survey_seen(Arena *arena, const Survey *survey, const Site *site) {
    return site_is_guarded(survey, site) ? NULL
                                         : map_get(&survey->seen, seen_key(arena, site->name));
}

static bool is_within(String number, SchemaBound bound, int inward) {
    int order = bound.number ? number_compare(number, bound.number->text) * inward : 1;
    return order > 0 || (order == 0 && !bound.exclusive);
}

static bool text_fits(const SchemaView *view, String text) {
    size_t length = utf8_length(text);
    LIST_EACH (const SchemaPattern, pattern, &view->patterns)
        if (pattern->regex && regex_match(pattern->regex, text) == REGEX_NO_MATCH)
            return false;
    return length >= view->length.min && length <= view->length.max;
}

bool site_allows(Arena *arena, const Site *site, const Value *value) {
    const SchemaView *view = &site->view;
    if (!value)
        return !site->field->required;
    if (!schema_accepts(arena, site->field->schema, value, SCHEMA_IN_REQUEST))
        return false;
    if (!site->input || schema_type_of(value) == SCHEMA_NULL)
        return true;
    if (value->kind == VALUE_NUMBER)
        return is_within(value->text, view->minimum, 1) &&
               is_within(value->text, view->maximum, -1);
    return value->kind != VALUE_STRING || text_fits(view, value->text);
}

bool site_is_json(const Site *site) {
    return site->carrier->parameter.style == PARAMETER_STYLE_JSON;
}
