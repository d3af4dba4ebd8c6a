name: delivery-later
description: Ask for delivery in a month
inputs:
  deliveryDate: "{{today + 30 days}}"
