#include "shop/catalog.h"

#include "base/list.h"

const Product catalog_products[PRODUCT_COUNT] = {
    {"SKU-1001", "Ridge 38 backpack", "gear", 8999, 42},
    {"SKU-1002", "Merino base layer", "apparel", 4599, 120},
    {"SKU-1003", "Scree trail shoes", "footwear", 12999, 35},
    {"SKU-1004", "Squall rain jacket", "apparel", 14999, 9, .first_read_is_stale = true},
    {"SKU-1005", "Ford river sandals", "footwear", 5999, 0},
    {"SKU-1006", "Steel bottle, 1 litre", "gear", 1899, 200},
};

const Market catalog_markets[MARKET_COUNT] = {
    {"us", "US", "USD", "$", "Sales tax 8.25%", 100, 825, false, {599, 1499, 2999}},
    {"eu", "EU", "EUR", "€", "VAT 20% (included)", 92, 2000, true, {499, 1299, 0}},
};

const Tier catalog_tiers[TIER_COUNT] = {{"standard", 5}, {"express", 2}, {"overnight", 1}};

static const Coupon coupons[] = {
    {"SAVE10", .percent_off = 10},
    {"FREESHIP", .free_shipping = true},
    {"EU-ONLY", .percent_off = 10, .only_market = "eu"},
};

const Product *catalog_find_product(String sku) {
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        if (string_is(sku, catalog_products[i].sku))
            return &catalog_products[i];
    return NULL;
}

const Tier *catalog_find_tier(String name) {
    for (size_t i = 0; i < TIER_COUNT; i++)
        if (string_is(name, catalog_tiers[i].name))
            return &catalog_tiers[i];
    return NULL;
}

const Coupon *catalog_find_coupon(String code) {
    for (size_t i = 0; i < COUNT_OF(coupons); i++)
        if (string_is_fold(code, coupons[i].code))
            return &coupons[i];
    return NULL;
}

/* amount * numerator / denominator, rounded half up. */
static int64_t share(int64_t amount, int64_t numerator, int64_t denominator) {
    return (amount * numerator + denominator / 2) / denominator;
}

int64_t catalog_price(const Market *market, const Product *product) {
    return share(product->us_price, market->price_percent, 100);
}

int64_t catalog_discount(const Coupon *coupon, int64_t subtotal) {
    return coupon ? share(subtotal, coupon->percent_off, 100) : 0;
}

int64_t catalog_tax(const Market *market, int64_t amount) {
    int64_t rate = market->tax_basis_points;
    return share(amount, rate, market->tax_included ? 10000 + rate : 10000);
}
