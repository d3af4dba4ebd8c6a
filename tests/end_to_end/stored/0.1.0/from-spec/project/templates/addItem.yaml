adapter: addItem
request:
  method: POST
  path: /carts/{{cartId}}/items
  headers: {Content-Type: application/json}
  body: |
    {
      "sku": "{{sku}}",
      "quantity": {{quantity}}
    }
