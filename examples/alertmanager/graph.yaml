version: "1.0.0"
title: Alertmanager
description: The silences and alerts of Alertmanager's v2 API.

nodes:
  createSilence:
    description: Mute the alerts that match a label, for a time
    adapter: createSilence
    inputs:
      - &label-name
        name: labelName
        type: string
        default: service
        constraints: {pattern: "^[a-zA-Z_][a-zA-Z0-9_]*$"}
      - &label-value {name: labelValue, type: string, default: billing}
      - &is-regex {name: isRegex, type: boolean, default: false}
      # A silence that has not begun can be moved without getting a new ID.
      - &starts-at {name: startsAt, type: datetime, default: "{{now + 1 hour}}"}
      - &ends-at {name: endsAt, type: datetime, default: "{{now + 2 hours}}"}
      - &created-by {name: createdBy, type: string, default: on-call@ops.example}
      - &comment {name: comment, type: string, default: Planned maintenance}
    outputs:
      - {name: silenceId, type: string}
    cleanup: expireSilence

  getSilence:
    description: Read a silence, expired or not
    adapter: getSilence
    inputs:
      - &silence-id {name: silenceId, type: string, default: {from: createSilence.silenceId}}
    outputs:
      - {name: state, type: "enum[pending, active, expired]"}
      - {name: comment, type: string}

  updateSilence:
    description: Change a silence
    adapter: updateSilence
    inputs:
      - *silence-id
      - *label-name
      - *label-value
      - *is-regex
      - *starts-at
      - *ends-at
      - *created-by
      - *comment
    outputs:
      - {name: silenceId, type: string}
    # Given other matchers, the server expires the silence and answers with a new one's ID.
    cleanup: expireSilence

  expireSilence:
    description: End a silence now
    adapter: expireSilence
    inputs: [*silence-id]

  listSilences:
    description: List the silences that have a matcher
    adapter: listSilences
    inputs:
      - &filter {name: filter, type: string, default: service="billing"}
    outputs:
      - {name: count, type: integer}

  postAlerts:
    description: Fire an alert. It cannot be deleted, and resolves itself at endsAt.
    adapter: postAlerts
    inputs:
      - {name: alertName, type: string, default: DiskAlmostFull}
      - {name: service, type: string, default: billing}
      - {name: summary, type: string, default: Less than 5% of the disk is free}
      - {name: endsAt, type: datetime, default: "{{now + 5 minutes}}"}

  getAlerts:
    description: List the alerts that match a filter
    adapter: getAlerts
    inputs:
      - *filter
      - {name: silenced, type: boolean, default: true}
    outputs:
      - {name: count, type: integer}
