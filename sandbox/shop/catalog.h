/* catalog.h: what never changes: products, markets, shipping tiers and coupons. Money is cents. */
#ifndef AAT_SANDBOX_SHOP_CATALOG_H
#define AAT_SANDBOX_SHOP_CATALOG_H

#include "base/string.h"

enum { PRODUCT_COUNT = 6, MARKET_COUNT = 2, TIER_COUNT = 3 };

typedef struct {
    const char *sku, *name, *category;
    int64_t us_price, stock;
    bool first_read_is_stale;
} Product;

/* The terms of trade in one region. */
typedef struct {
    const char *name, *code, *currency, *symbol, *tax_label;
    int64_t price_percent; /* of the us price */
    int64_t tax_basis_points;
    bool tax_included;
    int64_t shipping[TIER_COUNT]; /* 0 where the tier is not offered */
} Market;

typedef struct {
    const char *name;
    int days;
} Tier;

typedef struct {
    const char *code;
    int64_t percent_off;
    bool free_shipping;
    const char *only_market; /* or NULL */
} Coupon;

extern const Product catalog_products[PRODUCT_COUNT];
extern const Market catalog_markets[MARKET_COUNT];
extern const Tier catalog_tiers[TIER_COUNT];

/* Each gives NULL for what does not exist. Only coupons ignore case. */
const Product *catalog_find_product(String sku);
const Tier *catalog_find_tier(String name);
const Coupon *catalog_find_coupon(String code);

int64_t catalog_price(const Market *market, const Product *product);

/* `coupon` may be NULL. */
int64_t catalog_discount(const Coupon *coupon, int64_t subtotal);

/* The tax on `amount`, or within it where the market's prices include tax. */
int64_t catalog_tax(const Market *market, int64_t amount);

#endif
