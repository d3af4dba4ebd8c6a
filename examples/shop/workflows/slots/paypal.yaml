execution:
  steps:
    - node: paymentCharge
      values:
        method: paypal
        paypalEmail: mira@wallet.example
        cardNumber: {} # leaves out the graph's default card
