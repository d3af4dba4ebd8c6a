intent:
  goal: shipOrder
execution:
  steps:
    - node: listProducts
    - slot: customer
    - node: addItem
      dependsOn: [customer]
    - id: checkout
      node: checkoutCart
    - slot: payment
      dependsOn: [checkout]
    - node: shipOrder
      dependsOn: [payment]
  verification:
    - node: getOrder
      purpose: The order is paid for and on its way
      assertions:
        - {type: predicate, expr: 'status == "shipped" && paymentStatus == "captured"'}
