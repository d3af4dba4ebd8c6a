# The credentials are the sandbox's own. For a real API, write {source: env, var: NAME} instead.
environments:
  local:
    vars:
      apiHost: 127.0.0.1:8765
      grpcHost: 127.0.0.1:8767
    apiBaseUrl: http://${apiHost}/us/v1
    auth:
      type: oauth2
      tokenUrl: http://${apiHost}/oauth/token
      grantType: client_credentials
      credentials:
        clientId: {source: literal, value: aat-shop}
        clientSecret: {source: literal, value: aat-shop-secret}
    overrides:
      - match: charge
        baseUrl: grpc://${grpcHost}
        auth:
          type: apikey
          headerName: x-api-key
          credentials:
            key: {source: literal, value: pay-demo-key}
