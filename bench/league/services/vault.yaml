title: Vault 2.0
stack: Go
conda: [vault=2.0]
start: vault server -dev -dev-root-token-id=league-root-token -dev-listen-address=127.0.0.1:8200
url: http://127.0.0.1:8200/v1
spec: http://127.0.0.1:8200/v1/sys/internal/specs/openapi
headers: {X-Vault-Token: league-root-token}
# The first answers only once the start is complete.
watch:
  - /secret/config
  - /sys/loggers
  - /sys/rekey/init
  - /sys/generate-root/attempt
  - /sys/policies/acl?list=true
  - /sys/policies/acl/default
  - /sys/policies/password?list=true
  - /sys/quotas/config
  - /sys/quotas/rate-limit?list=true
  - /identity/entity/name?list=true
  - /identity/group/name?list=true
  - /identity/mfa/method?list=true
  - /identity/mfa/login-enforcement?list=true
  - /sys/mounts
  - /sys/auth
volatile: [request_id]
exclude: ["* /sys/pprof*", "* /sys/monitor*", "* /sys/audit*", "* /sys/plugins*",
          "* /sys/replication*"]
