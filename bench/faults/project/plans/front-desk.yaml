intent:
  description: A customer asks for a quote, books a job, thinks better of it and leaves
execution:
  steps:
    - node: createQuote
    - node: listParts
    - node: createCustomer
    - node: updateCustomer
    - node: getCustomer
      dependsOn: [updateCustomer]
      assertions:
        - {type: fieldEquals, path: name, value: Ines Laurent}
    - node: listCustomers
      dependsOn: [createCustomer]
    - node: addVehicle
    - node: openJob
    - node: listJobs
      dependsOn: [openJob]
    - node: addNote
    - node: addLine
    - node: removeLine
    - node: getJob
      dependsOn: [removeLine]
      assertions:
        - {type: fieldEquals, path: total, value: 0}
    - node: cancelJob
      dependsOn: [removeLine]
      assertions:
        - {type: fieldEquals, path: status, value: cancelled}
    - node: deleteVehicle
      dependsOn: [cancelJob]
    - node: deleteCustomer
      dependsOn: [deleteVehicle]
