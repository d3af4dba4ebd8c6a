title: Temporal 1.31
stack: Go, grpc-gateway
conda: [temporalio-cli=1.7]
env: {TEMPORAL_VERSION_CHECK_DISABLED: "1"}
start: >-
  temporal server start-dev --headless --ip 127.0.0.1 --port 7233 --http-port 7243
  --dynamic-config-value frontend.enableServerVersionCheck=false
url: http://127.0.0.1:7243
spec: http://127.0.0.1:7243/openapi.yaml
watch:
  - /api/v1/namespaces/default/workflows
  - /api/v1/namespaces/default/schedules
  - /api/v1/namespaces
# The first two call out. The others repeat what is under /api/v1.
exclude: ["* *nexus*", "* *cluster*", "* /namespaces*", "* /system*"]
