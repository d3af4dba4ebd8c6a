execution:
  steps:
    - node: getShipment
      values:
        shipmentId: AUTOWIRE
      retry: {max: 3, on: [transient]}
      assertions:
        - {type: fieldEquals, path: status, value: in_transit}
