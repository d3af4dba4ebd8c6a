execution:
  steps:
    - node: createCart
