execution:
  steps:
    - node: paymentCharge
      values:
        method: gift_card
        giftCardCode: GC-500-DEMO
        cardNumber: {} # leaves out the graph's default card
