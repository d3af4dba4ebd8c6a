intent:
  description: A key lives as long as its lease
execution:
  steps:
    - node: grantLease
    - node: putKey
    - node: getKey
      assertions:
        - {type: fieldEquals, path: value, value: aGVsbG8=}
    - node: revokeLease
      dependsOn: [getKey]
    - id: keyIsGone
      node: getKey
      dependsOn: [revokeLease]
      assertions:
        - {type: fieldEquals, path: found, value: 0}
    - id: leaseIsGone
      node: revokeLease
      dependsOn: [revokeLease]
      expectFailure: {status: [NOT_FOUND]}
