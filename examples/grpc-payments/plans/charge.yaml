intent:
  description: An order can be paid, but only once
execution:
  steps:
    - node: openCart
    - node: fillCart
    - node: placeOrder
      dependsOn: [fillCart]
    - node: charge
      assertions:
        - {type: status, expect: OK}
        - {type: fieldEquals, path: orderStatus, value: paid}
    - id: again
      node: charge
      dependsOn: [charge]
      expectFailure: {status: [FAILED_PRECONDITION]}
