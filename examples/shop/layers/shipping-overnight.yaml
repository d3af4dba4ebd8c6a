name: shipping-overnight
description: Shipping by tomorrow, which only the us region offers
inputs:
  shippingTier: overnight
