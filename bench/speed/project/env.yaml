environments:
  local:
    vars: {host: "127.0.0.1:8791"}
    apiBaseUrl: http://${host}
    auth:
      type: bearer
      credentials:
        token: {source: literal, value: a-token-to-be-redacted}
