adapter: dropOrder
request:
  method: DELETE
  path: /orders/{{orderId}}
