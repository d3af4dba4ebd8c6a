adapter: deliverShipment
request:
  method: POST
  path: /shipments/{{shipmentId}}/deliver
response:
  extract:
    status: status
    orderStatus: orderStatus
