execution:
  steps:
    - node: checkInventory
      retry: {max: 2, on: [response_error]}
      assertions:
        - {type: predicate, expr: available > 0}
