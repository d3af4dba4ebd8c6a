kind: recipe
selection:
  workflow: Checkout
  description: A registered customer uses a coupon and pays with PayPal
  choices: {customer: Registered, payment: PayPal}
  addons: [Inventory Check, Apply Coupon]
overrides:
  assertions:
    inc1_applyCoupon:
      - {type: fieldEquals, path: couponCode, value: "{{code}}"}
