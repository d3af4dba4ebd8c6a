intent:
  description: Carts and orders refuse the moves that their state does not allow
execution:
  steps:
    - node: listProducts
    - node: createCart
    - id: checkoutEmpty
      node: checkoutCart
      expectFailure: {status: [409]}
      assertions:
        - {type: fieldEquals, path: error.code, value: CART_EMPTY}
    - node: addItem
    - id: checkout
      node: checkoutCart
      dependsOn: [addItem]
    - id: addAfterCheckout
      node: addItem
      dependsOn: [checkout]
      expectFailure: {status: [409]}
      assertions:
        - {type: fieldEquals, path: error.code, value: CART_NOT_OPEN}
    - id: shipUnpaid
      node: shipOrder
      expectFailure: {status: [409]}
      assertions: &invalid-transition
        - {type: fieldEquals, path: error.code, value: INVALID_TRANSITION}
    - id: refundUnpaid
      node: paymentRefund
      expectFailure: {status: [409]}
      assertions:
        - {type: fieldEquals, path: error.code, value: PAYMENT_NOT_REFUNDABLE}
    - node: paymentCharge
    - id: payTwice
      node: paymentCharge
      dependsOn: [paymentCharge]
      expectFailure: {status: [409]}
      assertions: *invalid-transition
    - id: returnUndelivered
      node: createReturn
      dependsOn: [paymentCharge]
      expectFailure: {status: [409]}
      assertions: *invalid-transition
    - node: cancelOrder
      dependsOn: [paymentCharge]
    - id: shipCancelled
      node: shipOrder
      dependsOn: [cancelOrder]
      expectFailure: {status: [409]}
      assertions: *invalid-transition
  verification:
    - node: getOrder
      purpose: Cancelling refunds nothing
      assertions:
        - {type: predicate, expr: 'status == "cancelled" && paymentStatus == "captured"'}
