name: coupon-save10
description: Ten percent off
inputs:
  applyCoupon.code: SAVE10
