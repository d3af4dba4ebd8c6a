# No step needs values: the graph's defaults wire each one to those before it.
intent:
  goal: paymentCharge
execution:
  steps:
    - node: listProducts
    - node: createCart
    - node: addItem
    - id: checkout
      node: checkoutCart
      assertions:
        - {type: fieldEquals, path: status, value: created}
    - node: paymentCharge
