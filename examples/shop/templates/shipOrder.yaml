adapter: shipOrder
request:
  method: POST
  path: /orders/{{orderId}}/ship
response:
  extract:
    shipmentId: shipmentId
    trackingNumber: trackingNumber
    orderStatus: orderStatus
