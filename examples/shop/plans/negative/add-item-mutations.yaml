intent:
  description: A cart refuses bad items and stays as it was
execution:
  steps:
    - node: createCart
    - node: addItem
      values: {sku: SKU-1001, quantity: 1}
      mutations:
        - {name: zero_quantity, set: {quantity: 0}, expectStatus: [400]}
        - {name: negative_quantity, set: {quantity: -3}, expectStatus: [400]}
        - {name: unknown_product, set: {sku: SKU-9999}, expectStatus: [404]}
        - {name: sold_out, set: {sku: SKU-1005}, expectStatus: [409]}
        - {name: more_than_stock, set: {quantity: 43}, expectStatus: [409]}
        - {name: broken_json, rawBody: '{"sku": "SKU-1001", "quantity":', expectStatus: [400]}
  verification:
    - node: getCart
      purpose: Only the good item is in the cart
      assertions:
        - {type: fieldEquals, path: lineCount, value: 1}
