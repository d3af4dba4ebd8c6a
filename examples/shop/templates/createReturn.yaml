adapter: createReturn
request:
  method: POST
  path: /orders/{{orderId}}/returns
  headers:
    Content-Type: application/json
  body: |
    {"reason": "{{reason}}"}
response:
  extract:
    returnId: returnId
    rmaNumber: rmaNumber
    orderStatus: orderStatus
