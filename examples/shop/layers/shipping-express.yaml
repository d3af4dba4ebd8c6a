name: shipping-express
description: Shipping in two days
inputs:
  shippingTier: express
