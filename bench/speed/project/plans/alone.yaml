intent: {description: Each case is one request}
execution:
  steps:
    - node: placeOrder
