name: basket-footwear
description: Buy from the footwear department
inputs:
  listProducts.category: footwear
