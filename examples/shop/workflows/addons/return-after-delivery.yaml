execution:
  steps:
    - node: deliverShipment
    - node: createReturn
      dependsOn: [deliverShipment]
    - node: paymentRefund
      dependsOn: [createReturn]
  # Replaces the base workflow's check of the order.
  verification:
    - node: getOrder
      purpose: The order came back and the money with it
      assertions:
        - {type: predicate, expr: 'status == "returned" && paymentStatus == "refunded"'}
