name: basket-gear
description: Buy from the gear department
inputs:
  listProducts.category: gear
