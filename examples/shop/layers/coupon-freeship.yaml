name: coupon-freeship
description: Free shipping
inputs:
  applyCoupon.code: FREESHIP
