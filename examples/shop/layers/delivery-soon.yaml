name: delivery-soon
description: Ask for delivery in three days
inputs:
  deliveryDate: "{{today + 3 days}}"
