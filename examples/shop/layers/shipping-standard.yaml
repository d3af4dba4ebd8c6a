name: shipping-standard
description: The cheapest shipping
inputs:
  shippingTier: standard
