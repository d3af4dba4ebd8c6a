intent:
  description: A declined card pays nothing
execution:
  steps:
    - node: openCart
    - node: fillCart
    - node: placeOrder
      dependsOn: [fillCart]
    - node: charge
      values: {cardNumber: "4000000000000002"}
      expectFailure: {status: [FAILED_PRECONDITION]}
