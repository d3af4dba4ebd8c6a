execution:
  steps:
    - node: paymentCharge
      values:
        method: card
