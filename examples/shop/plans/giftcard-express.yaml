kind: recipe
selection:
  workflow: Checkout
  description: A guest pays for express shipping with a gift card, then returns the order
  choices: {payment: Gift Card}
  addons: [Track Shipment, Return After Delivery]
overrides:
  values:
    checkout.shippingTier: express
