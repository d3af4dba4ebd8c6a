/* Describes one node: its place among the others, its inputs and its outputs. */
#include "data/json.h"
#include "project/docs/page.h"

enum { SHOWN_POOL_VALUES = 5 };

static const char *value_code(const Page *page, const Value *value) {
    return page_code(page, json_encode(page->arena, value).bytes);
}

static const char *pool_text(const Page *page, const Literals *pool) {
    Buffer text = {.arena = page->arena};
    for (size_t i = 0; i < pool->count && i < SHOWN_POOL_VALUES; i++)
        buffer_format(&text, "%s%s", i ? ", " : "", value_code(page, pool->items[i].written));
    if (pool->count > SHOWN_POOL_VALUES)
        buffer_format(&text, " and %zu more", pool->count - SHOWN_POOL_VALUES);
    return buffer_text(&text);
}

static const char *selection_text(const Page *page, const Selection *selection) {
    Buffer text = {.arena = page->arena};
    if (selection->field)
        buffer_format(&text, "%s of ", page_code(page, selection->field));
    buffer_format(&text, "the element picked by %s",
                  page_code(page, selection_strategy_name(selection_strategy(selection))));
    if (selection->filter) {
        const char *filter = string_to_text(page->arena, predicate_text(selection->filter));
        buffer_format(&text, " where %s", page_code(page, filter));
    }
    return buffer_text(&text);
}

static const char *default_text(const Page *page, const ValueSource *source) {
    Arena *arena = page->arena;
    NameList ways = {0};
    if (source->from.step) {
        const char *from = page_code(page, step_reference_text(arena, &source->from));
        return source->select
                   ? text_format(arena, "from %s: %s", from, selection_text(page, source->select))
                   : text_format(arena, "from %s", from);
    }
    if (source->from_resolved)
        return text_format(arena, "the same as %s", page_code(page, source->from_resolved));
    if (source->literal.written)
        LIST_PUSH(arena, &ways, value_code(page, source->literal.written));
    if (source->pool.count)
        LIST_PUSH(arena, &ways, text_format(arena, "one of %s", pool_text(page, &source->pool)));
    if (source->pool_ref)
        LIST_PUSH(arena, &ways,
                  text_format(arena, "from the pool %s", page_code(page, source->pool_ref)));
    return names_join(arena, &ways, ", else ");
}

static void add_range(const Page *page, NameList *limits, const Value *low, const Value *high,
                      const char *unit) {
    Arena *arena = page->arena;
    const char *from = json_encode(arena, low).bytes, *to = json_encode(arena, high).bytes;
    if (low && high)
        LIST_PUSH(arena, limits, text_format(arena, "%s to %s%s", from, to, unit));
    else if (low)
        LIST_PUSH(arena, limits, text_format(arena, "at least %s%s", from, unit));
    else if (high)
        LIST_PUSH(arena, limits, text_format(arena, "at most %s%s", to, unit));
}

static const char *constraints_text(const Page *page, const Constraints *constraints) {
    NameList limits = {0};
    add_range(page, &limits, constraints->min, constraints->max, "");
    add_range(page, &limits, constraints->min_length, constraints->max_length, " characters");
    if (constraints->pattern.text)
        LIST_PUSH(
            page->arena, &limits,
            text_format(page->arena, "matches %s", page_code(page, constraints->pattern.text)));
    return names_join(page->arena, &limits, "; ");
}

static void add_sentence(const Page *page, NameList *sentences, const char *markdown) {
    bool is_closed = *markdown && strchr(".!?", markdown[strlen(markdown) - 1]);
    if (*markdown)
        names_add_unique(page->arena, sentences,
                         text_format(page->arena, "%s%s", markdown, is_closed ? "" : "."));
}

static const char *input_description(const Page *page, const Input *input) {
    const Domain *domain = page->request->domain;
    const DomainType *type = domain_type(domain, input->type->name);
    NameList sentences = {0};
    add_sentence(page, &sentences, page_prose(page, input->description));
    add_sentence(page, &sentences, page_prose(page, input->constraints.description));
    if (type && !sentences.count)
        add_sentence(page, &sentences, page_prose(page, type->description));
    const char *reference = input->default_value.pool_ref;
    reference = !reference && type ? type->pool : reference;
    const Literals *pool = reference ? domain_pool(domain, reference, NO_LOCATION, NULL) : NULL;
    if (pool && pool->count)
        add_sentence(page, &sentences,
                     text_format(page->arena, "For example %s", pool_text(page, pool)));
    return names_join(page->arena, &sentences, " ");
}

static void add_inputs(Page *page, const Node *node) {
    if (node->inputs.count)
        page_add_table(page,
                       CELLS("Input", "Type", "Required", "Default", "Constraints", "Description"));
    LIST_EACH (const Input, input, &node->inputs)
        page_add_row(page, CELLS(page_code(page, input->name), page_code(page, input->type->name),
                                 input->optional ? "no" : "yes",
                                 default_text(page, &input->default_value),
                                 constraints_text(page, &input->constraints),
                                 input_description(page, input)));
}

static const char *output_description(const Page *page, const Output *output) {
    Arena *arena = page->arena;
    NameList sentences = {0}, fields = {0};
    add_sentence(page, &sentences, page_prose(page, output->description));
    if (output->from_input)
        add_sentence(
            page, &sentences,
            text_format(arena, "The input %s as sent", page_code(page, output->from_input)));
    LIST_EACH (const ElementField, field, &output->element_fields)
        LIST_PUSH(arena, &fields, text_format(arena, "%s: %s", field->name, field->type->name));
    if (fields.count)
        add_sentence(page, &sentences,
                     text_format(arena, "Each has %s", page_codes(page, &fields)));
    add_sentence(page, &sentences, output->optional ? "May be absent" : "");
    return names_join(arena, &sentences, " ");
}

static void add_outputs(Page *page, const Node *node) {
    if (node->outputs.count)
        page_add_table(page, CELLS("Output", "Type", "Description"));
    LIST_EACH (const Output, output, &node->outputs)
        page_add_row(page, CELLS(page_code(page, output->name), page_code(page, output->type->name),
                                 output_description(page, output)));
}

static const char *operation_text(const Page *page, const Node *node) {
    Arena *arena = page->arena;
    if (node->proto)
        return text_format(arena, "%s/%s", node->proto->service, node->proto->method);
    if (node->oas && !node->oas->operation_id)
        return text_format(arena, "%s %s", node->oas->method, node->oas->path);
    return node->oas ? node->oas->operation_id : NULL;
}

static void add_facts(Page *page, const Node *node) {
    NameList earlier = {0};
    LIST_EACH (const NodeDependency, dependency, &page->dependencies->of[node->index])
        LIST_PUSH(page->arena, &earlier, page_node_link(page, dependency->node));
    const struct {
        const char *label, *markdown;
    } facts[] = {
        {"Adapter", page_code(page, node->adapter)},
        {node->proto ? "gRPC method" : "Operation", page_code(page, operation_text(page, node))},
        {"Tags", page_codes(page, &node->tags)},
        {"Comes after", names_join(page->arena, &earlier, ", ")},
        {"Requires", page_codes(page, &node->requires)},
        {"Satisfies", page_codes(page, &node->satisfies)},
        {"Undone by", node->cleanup ? page_node_link(page, node->cleanup->node) : ""},
    };
    buffer_add_byte(&page->out, '\n');
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (*facts[i].markdown)
            buffer_format(&page->out, "- %s: %s\n", facts[i].label, facts[i].markdown);
}

void page_add_node(Page *page, const Node *node, const char *level) {
    buffer_format(&page->out, "%s %s\n", level, page_prose(page, node->name));
    page_add_paragraphs(page, node->description);
    add_facts(page, node);
    add_inputs(page, node);
    add_outputs(page, node);
    String notes = string_trim(page->request->notes[node->index]);
    if (notes.length) {
        buffer_add_byte(&page->out, '\n');
        buffer_add(&page->out, notes);
        buffer_add_byte(&page->out, '\n');
    }
}
