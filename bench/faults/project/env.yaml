environments:
  local:
    vars:
      host: 127.0.0.1:8790
    apiBaseUrl: http://${host}/api
    auth:
      type: bearer
      credentials:
        token: {source: literal, value: garage-token-alice}
    otherAuth:
      type: bearer
      credentials:
        token: {source: literal, value: garage-token-bob}
