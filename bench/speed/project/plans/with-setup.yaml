intent: {description: Each case needs a cart to be made and removed}
execution:
  steps:
    - node: createCart
    - node: placeOrder
      values: {cartId: {from: createCart.cartId}}
