kind: recipe
selection:
  workflow: Quick Purchase
  description: Buy one product with a card
