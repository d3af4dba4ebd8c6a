intent:
  description: A new customer's car is repaired, invoiced and paid for
execution:
  steps:
    - node: listParts
    - node: createCustomer
    - node: addVehicle
    - node: recordMileage
    - node: getVehicle
      dependsOn: [recordMileage]
      assertions:
        - {type: fieldEquals, path: odometerKm, value: 84200}
    - node: openJob
    - node: addLine
    - node: approveJob
      dependsOn: [addLine]
    - node: completeJob
      dependsOn: [approveJob]
    - node: issueInvoice
      dependsOn: [completeJob]
    - node: payInvoice
    - node: getInvoice
      dependsOn: [payInvoice]
      assertions:
        - {type: fieldEquals, path: status, value: paid}
