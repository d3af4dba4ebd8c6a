environments:
  local:
    apiBaseUrl: grpc://${host}
    vars:
      host: 127.0.0.1:2379
