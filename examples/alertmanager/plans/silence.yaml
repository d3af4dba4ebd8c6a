intent:
  description: Create a silence, read it, extend it and expire it
  goal: updateSilence
execution:
  steps:
    - node: createSilence
    - node: getSilence
      assertions:
        - {type: fieldEquals, path: state, value: pending}
    - node: updateSilence
      values:
        endsAt: "{{now + 4 hours}}"
        comment: The maintenance will take longer
      assertions:
        - {type: fieldEquals, path: silenceId, value: "{{createSilence.silenceId}}"}
    - node: listSilences
      dependsOn: [updateSilence]
      assertions:
        - {type: predicate, expr: count >= 1}
    - node: expireSilence
      values:
        silenceId: {from: updateSilence.silenceId}
  verification:
    - node: getSilence
      purpose: An expired silence stays readable, as it was last written
      assertions:
        - {type: fieldEquals, path: state, value: expired}
        - {type: fieldEquals, path: comment, value: The maintenance will take longer}
