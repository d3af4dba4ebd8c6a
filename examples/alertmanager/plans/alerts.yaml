intent:
  description: Fire an alert and find it in the list
execution:
  steps:
    - node: postAlerts
    - node: getAlerts
      dependsOn: [postAlerts]
      assertions:
        - {type: predicate, expr: count >= 1}
