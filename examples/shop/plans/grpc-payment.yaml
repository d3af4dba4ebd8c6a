intent:
  description: Order over HTTP and pay over gRPC
  goal: grpcCharge
execution:
  steps:
    - node: listProducts
    - node: createCart
    - node: addItem
    - id: checkout
      node: checkoutCart
      dependsOn: [addItem]
    - node: grpcCharge
      assertions:
        - {type: status, expect: OK}
        - {type: fieldEquals, path: orderStatus, value: paid}
    - id: chargeAgain
      node: grpcCharge
      dependsOn: [grpcCharge]
      expectFailure: {status: [FAILED_PRECONDITION], description: The order is already paid}
  verification:
    - node: getOrder
      purpose: The HTTP API sees the payment
      assertions:
        - {type: fieldEquals, path: paymentStatus, value: captured}
