title: Temporal 1.31, by reflection
stack: Go, gRPC
protocol: grpc
conda: [temporalio-cli=1.7]
env: {TEMPORAL_VERSION_CHECK_DISABLED: "1"}
start: >-
  temporal server start-dev --headless --ip 127.0.0.1 --port 7233 --http-port 7243
  --dynamic-config-value frontend.enableServerVersionCheck=false
url: grpc://127.0.0.1:7233
spec: grpc://127.0.0.1:7233
watch:
  - http://127.0.0.1:7243/api/v1/namespaces/default/workflows
  - http://127.0.0.1:7243/api/v1/namespaces/default/schedules
  - http://127.0.0.1:7243/api/v1/namespaces
# These call out, or manage the cluster.
exclude: ["*Nexus*", OperatorService, AdminService]
