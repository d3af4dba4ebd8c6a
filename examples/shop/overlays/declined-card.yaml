# aat run plan smoke --overlay overlays/declined-card.yaml
overrides:
  - match: paymentCharge
    values:
      cardNumber: "4000000000000002"
    expectFailure:
      status: [402]
      description: The bank declines this card
