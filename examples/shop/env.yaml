# The credentials are the sandbox's own, so they can stand here. For a real API, write
# {source: env, var: NAME} instead.
shared:
  vars:
    apiHost: 127.0.0.1:8765
    payHost: 127.0.0.1:8766
    grpcHost: 127.0.0.1:8767
  apiBaseUrl: http://${apiHost}/${region}/v1
  headers:
    Accept: application/json
  values:
    SHOP_REGION: ${region}
  auth:
    type: oauth2
    tokenUrl: http://${apiHost}/oauth/token
    credentials:
      clientId: {source: literal, value: aat-shop}
      clientSecret: {source: literal, value: aat-shop-secret}
      username: {source: literal, value: demo}
      password: {source: literal, value: demo}
  overrides:
    # Payments is a service of its own, with its own key.
    - match: "payment*"
      baseUrl: http://${payHost}/${region}/v1
      auth: &payments-key
        type: apikey
        headerName: X-API-Key
        credentials:
          key: {source: literal, value: pay-demo-key}
    - match: grpcCharge
      baseUrl: grpc://${grpcHost}
      auth: *payments-key

environments:
  us:
    vars: {region: us}
  eu:
    vars: {region: eu}
