environments:
  local:
    vars:
      host: 127.0.0.1:9093
    apiBaseUrl: http://${host}/api/v2
