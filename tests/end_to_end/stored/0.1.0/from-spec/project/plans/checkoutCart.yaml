intent: {description: Reaches checkoutCart}
execution:
  steps:
    - {node: createCart}
    - {node: addItem}
    - node: checkoutCart
      dependsOn: [addItem]
    - {node: getCart}
    - {node: getOrder}
