name: card-amex
description: Pay with the American Express test card
inputs:
  cardNumber: {poolRef: cards.amex}
