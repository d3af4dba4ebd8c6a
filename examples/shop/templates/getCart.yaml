adapter: getCart
request:
  method: GET
  path: /carts/{{cartId}}
response:
  extract:
    status: status
    lineCount: lineCount
    subtotal: subtotal
    discount: discount
