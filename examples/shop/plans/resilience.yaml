intent:
  description: Retry through a stale stock count and a carrier that is slow to answer
execution:
  steps:
    # The first read of this product is an error inside a 200.
    - node: checkInventory
      values: {sku: SKU-1004}
      retry: {max: 2, on: [response_error]}
      assertions:
        - {type: fieldEquals, path: available, value: 9}
    - node: createCart
    - node: addItem
      values: {sku: SKU-1004}
    - id: checkout
      node: checkoutCart
      dependsOn: [addItem]
      values: {shippingTier: standard}
    - node: paymentCharge
    - node: shipOrder
      dependsOn: [paymentCharge]
    # The first two reads are a 503 with Retry-After.
    - node: getShipment
      retry: {max: 3, on: [transient]}
      assertions:
        - {type: fieldEquals, path: status, value: in_transit}
