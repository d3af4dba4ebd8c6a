#include "infer/sync/node_update.h"

#include "data/json.h"
#include "infer/project/documents.h"
#include "names/meaning.h"
#include "names/words.h"
#include "openapi/sample.h"

/* The entry of the node's `inputs` or `outputs`; or NULL. */
static const Value *declared(const NodeUpdate *update, const char *list, const Value *name) {
    VALUE_EACH_ITEM (entry, value_get(update->written, list))
        if (value_equal(value_get(entry, "name"), name))
            return entry;
    return NULL;
}

/* Replaces the entry of that name, or adds one. NULL removes it. */
static void declare(NodeUpdate *update, const char *list, const Value *name, const Value *entry) {
    Arena *arena = update->arena;
    const Value *old = declared(update, list, name);
    Value *entries = value_array(arena);
    VALUE_EACH_ITEM (other, value_get(update->written, list))
        if (other != old || entry)
            value_push(arena, entries, other == old ? entry : other);
    if (!old && entry)
        value_push(arena, entries, entry);
    value_set(arena, update->written, string_of(list), entries->count > 0 ? entries : NULL);
}

static void leave(NodeUpdate *update, const char *list, String key, const char *text) {
    update_tell(update, CHANGE_LEFT, text);
    value_set(update->arena, (Value *)value_get(update->outline, list), key,
              outline_entry(update->earlier, list, key));
}

/* "the query parameter limit", from "query limit". */
static const char *field_label(Arena *arena, const char *key) {
    String place, name;
    string_cut(string_of(key), ' ', &place, &name);
    const char *kind = string_is(place, "body")                                ? " field"
                       : string_is(place, "query") || string_is(place, "path") ? " parameter"
                                                                               : "";
    return name.length == 0 ? "the body"
                            : text_format(arena, "the %s%s %s", string_to_text(arena, place), kind,
                                          string_quote(arena, name));
}

/* Plans that left the field out go on working with this. An ID is never made up, since it could
 * be that of something real. NULL if there is no value to give. */
static const Value *made_up_default(Arena *arena, const RequestField *field) {
    if (words_mean_id(words_of(arena, field->name)) ||
        (field->parameter && field->parameter->location == PARAMETER_IN_PATH))
        return NULL;
    SampleOptions options = {.direction = SCHEMA_IN_REQUEST,
                             .use_examples = true,
                             .examples = field->examples,
                             .use_names = true,
                             .name = field->name};
    const Value *sample = schema_sample(arena, field->schema, &options);
    if (value_is_unset(sample) || string_contains(json_encode(arena, sample), STRING("{{")))
        return NULL;
    return value_get(
        document_input(arena, &(InputDraft){.field = field, .type = "", .literal = sample}),
        "default");
}

/* What to say of a required input's value, after giving it one if it lacks one. */
static const char *ensure_default(Arena *arena, const RequestField *field, Value *input) {
    const Value *given = value_get(input, "default");
    if (!field->required || given)
        return "";
    given = made_up_default(arena, field);
    value_add(arena, input, "default", given);
    return given ? text_format(arena, ", with the made-up default %s",
                               string_printable(arena, json_encode(arena, given)))
                 : ", which each plan must give a value";
}

static void add_field(NodeUpdate *update, const MatchedField *matched) {
    Arena *arena = update->arena;
    const RequestField *field = matched->field;
    const char *label = field_label(arena, matched->key);
    if (request_add_field(update, matched)) {
        Value *input = value_copy_shallow(arena, matched->input);
        const char *value = ensure_default(arena, field, input);
        declare(update, "inputs", value_get(input, "name"), input);
        update_tell(update, CHANGE_MADE,
                    text_format(arena, "added the input %s for %s%s", field->input, label, value));
    } else if (field->required) {
        leave(update, "fields", string_of(matched->key),
              text_format(arena, "%s is required: add it to the template", label));
    } else {
        update_tell(update, CHANGE_NOTE,
                    text_format(arena,
                                "%s is new and optional; the template has no safe place for it",
                                label));
    }
}

/* Takes what the spec has changed, but where the user has changed it too. `taken` gets the keys
 * that were taken, and `kept` those that were not. */
static void merge_keys(Arena *arena, const Value *before, const Value *now, Value *own,
                       NameList *taken, NameList *kept) {
    const Value *sides[] = {now, before};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        VALUE_EACH_MEMBER (member, sides[i]) {
            const Value *was = value_lookup(before, member->key),
                        *is = value_lookup(now, member->key);
            const Value *ours = value_lookup(own, member->key);
            if (string_is(member->key, "name") || value_equal(was, is) || value_equal(ours, is))
                continue;
            if (string_is(member->key, "constraints")) {
                Value *inner = value_object_from(arena, ours);
                merge_keys(arena, was, is, inner, taken, kept);
                value_set(arena, own, member->key, value_count(inner) > 0 ? inner : NULL);
            } else if (value_equal(ours, was)) {
                value_set(arena, own, member->key, is);
                names_add_unique(arena, taken, string_to_text(arena, member->key));
            } else {
                names_add_unique(arena, kept, string_to_text(arena, member->key));
            }
        }
    }
}

static void tell_merge(NodeUpdate *update, const char *what, const NameList *taken,
                       const NameList *kept, const char *more) {
    Arena *arena = update->arena;
    if (taken->count > 0)
        update_tell(update, CHANGE_MADE,
                    text_format(arena, "%s follows the spec in: %s%s", what,
                                names_join(arena, taken, ", "), more));
    if (kept->count > 0)
        update_tell(update, CHANGE_NOTE,
                    text_format(arena, "%s keeps your %s, which the spec has changed too", what,
                                names_join(arena, kept, ", ")));
}

static bool default_misfits(const NodeUpdate *update, const RequestField *field, bool is_retyped) {
    const ValueSource *source = &node_input(update->node, field->input)->default_value;
    const Literal *literal = &source->literal;
    if (!literal->written)
        return false;
    return literal->expression
               ? is_retyped && schema_view(field->schema)->type != SCHEMA_STRING
               : !schema_accepts(update->arena, field->schema, literal->written, SCHEMA_IN_REQUEST);
}

/* `enum[a, b]`, `date` and `string` are all quoted in JSON. */
static bool is_quoted(const Value *declaration) {
    String type = value_as_string(value_get(declaration, "type"));
    return !string_ends_with(type, STRING("[]")) &&
           !word_is_one_of(type, "integer float boolean object");
}

static void change_field(NodeUpdate *update, const MatchedField *matched, const Value *before) {
    Arena *arena = update->arena;
    const RequestField *field = matched->field;
    const Value *now = outline_entry(update->outline, "fields", string_of(matched->key));
    const Value *name = value_get(now, "name"), *old = declared(update, "inputs", name);
    if (!old || value_equal(before, now))
        return;
    Value *input = value_copy_shallow(arena, old);
    NameList taken = {0}, kept = {0};
    /* Without a block around its placeholder, an input cannot do without a value. */
    if (!field->required && !value_get(old, "default") &&
        !request_is_renewed(update, matched->key)) {
        now = value_copy_shallow(arena, now);
        value_set(arena, (Value *)now, STRING("optional"), value_get(before, "optional"));
    }
    merge_keys(arena, before, now, input, &taken, &kept);
    bool is_retyped = names_contain(&taken, "type") && is_quoted(before) != is_quoted(now);
    if (is_retyped && !request_retype_field(update, matched)) {
        leave(update, "fields", string_of(matched->key),
              text_format(arena, "%s has another type: change the template",
                          field_label(arena, matched->key)));
        return;
    }
    bool misfits = !names_contain(&taken, "default") && default_misfits(update, field, is_retyped);
    if (misfits) {
        value_set(arena, input, STRING("default"), made_up_default(arena, field));
        LIST_PUSH(arena, &taken, "default (yours no longer fits)");
    }
    bool may_lack_value = names_contain(&taken, "optional") || names_contain(&taken, "default");
    const char *value = may_lack_value ? ensure_default(arena, field, input) : "";
    declare(update, "inputs", name, input);
    tell_merge(update, text_format(arena, "the input %s", field->input), &taken, &kept, value);
}

static bool input_is_needed(const NodeUpdate *update, const Value *name) {
    Arena *arena = update->arena;
    LIST_EACH (const Output, output, &update->node->outputs)
        if (value_is_text(name, output->from_input ? output->from_input : ""))
            return true;
    String request = json_encode(arena, update->request);
    for (const char *end = "}|"; *end; end++)
        for (const char *const *start = (const char *const[]){"{{", "{{#", NULL}; *start; start++)
            if (string_contains(request,
                                string_format(arena, "%s%s%c", *start,
                                              string_to_text(arena, value_as_string(name)), *end)))
                return true;
    return false;
}

/* What is inside an object goes with it. */
static void remove_inputs_under(NodeUpdate *update, const char *key) {
    const char *inside = text_format(update->arena, "%s.", key);
    VALUE_EACH_MEMBER (field, value_get(update->earlier, "fields")) {
        if (!string_is(field->key, key) && !string_starts_with(field->key, string_of(inside)))
            continue;
        const Value *name = value_get(field->value, "name");
        if (!input_is_needed(update, name))
            declare(update, "inputs", name, NULL);
    }
}

static bool holder_is_gone(const NodeUpdate *update, String key) {
    String holder = string_slice(key, 0, string_find_last_byte(key, '.'));
    return holder.length < key.length &&
           (holder_is_gone(update, holder) || (outline_entry(update->earlier, "fields", holder) &&
                                               !outline_entry(update->outline, "fields", holder)));
}

static void remove_field(NodeUpdate *update, const char *key) {
    Arena *arena = update->arena;
    const Value *inputs = value_get(update->written, "inputs");
    bool was_written = map_get_text(&update->match.written, key) != NULL;
    if (!request_remove_field(update, key)) {
        leave(
            update, "fields", string_of(key),
            text_format(arena, "%s is gone: take it out of the template", field_label(arena, key)));
        return;
    }
    remove_inputs_under(update, key);
    if (was_written || !value_equal(inputs, value_get(update->written, "inputs")))
        update_tell(update, CHANGE_MADE, text_format(arena, "removed %s", field_label(arena, key)));
}

/* The environment or its credential may well supply a header, and no outline says that it did. */
static bool is_missing(const NodeUpdate *update, const MatchedField *matched, const Value *before) {
    const RequestField *field = matched->field;
    if (update->earlier)
        return !before ? field->required || field->parameter || field->depth <= 1
                       : field->required && value_get(before, "optional");
    if (!field->parameter)
        return field->required && update->match.shows_body;
    return field->required && field->parameter->location == PARAMETER_IN_QUERY;
}

static void update_fields(NodeUpdate *update) {
    Arena *arena = update->arena;
    /* The required ones first: an optional one needs such a one to stand beside. */
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (const MatchedField, matched, &update->match.fields) {
            const Value *before = outline_entry(update->earlier, "fields", string_of(matched->key));
            if (matched->field->required != (pass == 0))
                continue;
            if (matched->is_sent && before)
                change_field(update, matched, before);
            else if (!matched->is_sent && is_missing(update, matched, before))
                add_field(update, matched);
        }
    }
    VALUE_EACH_MEMBER (field, value_get(update->earlier, "fields"))
        if (!outline_entry(update->outline, "fields", field->key) &&
            !holder_is_gone(update, field->key) && !match_hides(&update->match, field->key))
            remove_field(update, string_to_text(arena, field->key));
}

static void set_rule(NodeUpdate *update, String output, const Value *rule) {
    Arena *arena = update->arena;
    const Value *old = value_get(update->response, "extract");
    Value *rules = value_object_from(arena, old);
    value_set(arena, rules, output, rule);
    value_set(arena, update->response, STRING("extract"), rules->count > 0 ? rules : NULL);
}

/* The node that takes a default from the output, or cleans up with it; or NULL. */
static const Node *reader_of(const NodeUpdate *update, const char *output) {
    const CleanupPairing *cleanup = update->node->cleanup;
    if (cleanup && cleanup->node && node_input(cleanup->node, output))
        return cleanup->node;
    LIST_EACH (Node *const, node, &update->graph->nodes)
        LIST_EACH (const Input, input, &(*node)->inputs)
            if (text_equal(input->default_value.from.step, update->node->name) &&
                text_equal(input->default_value.from.name, output))
                return *node;
    return NULL;
}

/* A saved project names an output for the input that it feeds, so those go by their paths. */
static void remove_outputs_at(NodeUpdate *update, String path) {
    Arena *arena = update->arena;
    LIST_EACH (const ExtractRule, rule, &update->node->template->extract) {
        if (!string_equal(value_spelling(rule->path), path))
            continue;
        const Node *reader = reader_of(update, rule->name);
        const char *gone =
            text_format(arena, "the answer no longer has %s", string_quote(arena, path));
        if (reader) {
            leave(update, "outputs", path,
                  text_format(arena, "%s, which %s needs: change the rule for the output %s", gone,
                              reader->name, rule->name));
            continue;
        }
        declare(update, "outputs", value_text(arena, rule->name), NULL);
        set_rule(update, string_of(rule->name), NULL);
        update_tell(update, CHANGE_MADE,
                    text_format(arena, "removed the output %s: %s", rule->name, gone));
    }
}

static void update_outputs(NodeUpdate *update) {
    Arena *arena = update->arena;
    const GeneratedNode *generated = &update->match.generated;
    const Value *rules = value_get(value_get(generated->template, "response"), "extract");
    /* A node that declares only what it needs gains nothing. */
    bool mirrors_answer = update->earlier != NULL;
    VALUE_EACH_MEMBER (output, value_get(update->earlier, "outputs"))
        mirrors_answer &= declared(update, "outputs", value_get(output->value, "name")) != NULL;
    VALUE_EACH_ITEM (output, value_get(generated->node, "outputs")) {
        const Value *name = value_get(output, "name"), *old = declared(update, "outputs", name);
        const Value *before = outline_entry(update->earlier, "outputs", name->text);
        const char *what = text_format(arena, "the output %s", name->text.bytes);
        if (!before && !old && mirrors_answer) {
            declare(update, "outputs", name, output);
            set_rule(update, name->text, value_lookup(rules, name->text));
            update_tell(update, CHANGE_MADE, text_format(arena, "added %s", what));
        } else if (before && old) {
            NameList taken = {0}, kept = {0};
            Value *merged = value_copy_shallow(arena, old);
            merge_keys(arena, before, outline_entry(update->outline, "outputs", name->text), merged,
                       &taken, &kept);
            declare(update, "outputs", name, merged);
            const ExtractRule *rule = template_rule(update->node->template, name->text.bytes);
            if (names_contain(&taken, "optional") && rule && !rule->fallback && !rule->fields &&
                string_equal(value_spelling(rule->path), name->text))
                set_rule(update, name->text, value_lookup(rules, name->text));
            tell_merge(update, what, &taken, &kept, "");
        }
    }
    VALUE_EACH_MEMBER (output, value_get(update->earlier, "outputs"))
        if (!outline_entry(update->outline, "outputs", output->key))
            remove_outputs_at(update, output->key);
}

void node_update(NodeUpdate *update) {
    request_update_route(update);
    update_fields(update);
    update_outputs(update);
}
