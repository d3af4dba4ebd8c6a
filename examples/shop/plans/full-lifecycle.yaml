intent:
  description: An order from the catalogue to its refund
  goal: paymentRefund
execution:
  steps:
    - node: listProducts
    - node: checkInventory
      assertions:
        - {type: predicate, expr: available > 0}
    - node: createCart
      values:
        customerEmail: "buyer-{{random 8}}@shop.example"
    - node: addItem
    - id: addBottles
      node: addItem
      values: {sku: SKU-1006, quantity: 2}
      assertions:
        - {type: fieldEquals, path: lineCount, value: 2}
    - node: applyCoupon
    - node: getCart
      dependsOn: [addBottles, applyCoupon]
      assertions:
        - {type: fieldEquals, path: status, value: open}
    - id: checkout
      node: checkoutCart
      dependsOn: [addItem, addBottles, applyCoupon]
      values:
        notes: Leave it with the neighbours
      assertions:
        - {type: status, expect: 201}
        - {type: schema}
    - node: paymentCharge
      assertions:
        - {type: fieldEquals, path: orderStatus, value: paid}
    - node: shipOrder
      dependsOn: [paymentCharge]
    - node: deliverShipment
      assertions:
        - {type: fieldEquals, path: orderStatus, value: delivered}
    - node: createReturn
      dependsOn: [deliverShipment]
    - node: paymentRefund
      dependsOn: [createReturn]
      assertions:
        - {type: fieldEquals, path: amount, value: "{{checkout.total}}"}
    - node: listOrders
      dependsOn: [checkout]
      values:
        customerEmail: {fromInput: createCart.customerEmail}
      repeat:
        next: {after: nextCursor}
        collect: [orders]
      assertions:
        - {type: fieldEquals, path: orders.0.orderId, value: "{{checkout.orderId}}"}
  verification:
    - node: getOrder
      purpose: The order came back and the money with it
      assertions:
        - {type: fieldEquals, path: status, value: returned}
        - {type: fieldEquals, path: paymentStatus, value: refunded}
