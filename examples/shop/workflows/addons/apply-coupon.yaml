execution:
  steps:
    - node: applyCoupon
      values:
        cartId: AUTOWIRE
