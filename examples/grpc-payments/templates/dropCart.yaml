adapter: dropCart
request:
  method: DELETE
  path: /carts/{{cartId}}
