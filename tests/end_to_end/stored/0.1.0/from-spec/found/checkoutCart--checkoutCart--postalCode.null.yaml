intent:
  description: "Fuzz regression: case postalCode.null of step checkoutCart found server-error, with --seed 1. Reaches checkoutCart"
execution:
  steps:
    - {node: createCart}
    - {node: addItem}
    - node: checkoutCart
      dependsOn: [addItem]
      fuzz:
        with: [fields, syntax, pairs, random, sequence, auth, follow, readback]
        fail: [server-error, no-response, schema-violation, later-error, auth-bypass]
        pinned:
          - id: postalCode.null
            mode: negative
            input: postalCode
            patch:
              - {where: body, path: postalCode, op: set}
            found: server-error
    - {node: getCart}
    - {node: getOrder}
