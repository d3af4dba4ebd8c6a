adapter: cancelOrder
request:
  method: POST
  path: /orders/{{orderId}}/cancel
response:
  extract:
    status: status
