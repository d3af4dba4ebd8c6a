name: card-visa
description: Pay with one of the Visa test cards
inputs:
  cardNumber: {poolRef: cards.visa}
