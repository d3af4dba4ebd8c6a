adapter: listProducts
request:
  method: GET
  path: /products{{?category}}?category={{category}}{{/category}}
response:
  extract:
    currency: currency
    products: products
