name: basket-apparel
description: Buy from the apparel department
inputs:
  listProducts.category: apparel
