adapter: getOrder
request:
  method: GET
  path: /orders/{{orderId}}
response:
  extract:
    status: status
    paymentStatus: paymentStatus
    total: total
