adapter: fillCart
request:
  method: POST
  path: /carts/{{cartId}}/items
  headers: {Content-Type: application/json}
  body: '{"sku": "SKU-1001", "quantity": 1}'
