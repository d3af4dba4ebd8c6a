/* products.c: the catalogue and its stock, which no order depletes. */
#include "shop/operations.h"

const Product *products_find(Call *call, String sku) {
    const Product *product = catalog_find_product(sku);
    if (!product)
        call_refuse(call, 404, "NOT_FOUND", "no product has that sku");
    return product;
}

const Value *products_describe(Call *call, const Product *product) {
    Arena *arena = call->arena;
    Value *object = value_object(arena);
    value_add_text(arena, object, "sku", product->sku);
    value_add_text(arena, object, "name", product->name);
    value_add_text(arena, object, "category", product->category);
    call_add_money(call, object, "price", catalog_price(call->region->market, product));
    value_add(arena, object, "inStock", value_boolean(product->stock > 0));
    return object;
}

void products_list(Call *call) {
    Arena *arena = call->arena;
    String category = call_query(call, "category");
    Value *products = value_array(arena);
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        if (category.length == 0 || string_is(category, catalog_products[i].category))
            value_push(arena, products, products_describe(call, &catalog_products[i]));

    Value *body = value_object(arena);
    value_add_text(arena, body, "region", call->region->market->name);
    value_add_text(arena, body, "currency", call->region->market->currency);
    value_add(arena, body, "products", products);
    call_reply(call, 200, body);
}

void products_check_inventory(Call *call) {
    const Product *product = products_find(call, call->id);
    if (!product)
        return;
    bool *had_stale_read = &call->session->had_stale_read[call->region - call->shop->regions];
    bool stale = product->first_read_is_stale && !*had_stale_read;

    Arena *arena = call->arena;
    Value *body = value_object(arena);
    value_add_text(arena, body, "status", stale ? "ERROR" : "OK");
    value_add_text(arena, body, "sku", product->sku);
    if (stale) {
        *had_stale_read = true;
        value_add_text(arena, body, "errorCode", "STALE_READ");
        value_add_text(arena, body, "errorMessage", "the count is out of date; ask again");
    } else {
        value_add_integer(arena, body, "available", product->stock);
    }
    call_reply(call, 200, body);
}
