title: Unleash 6
stack: TypeScript, Express
held_out: true
conda: [nodejs=20, postgresql=16]
npm: [unleash-server@6]
env:
  DATABASE_URL: postgres://unleash@127.0.0.1:5432/postgres
  DATABASE_SSL: "false"
  HTTP_HOST: 127.0.0.1
  CHECK_VERSION: "false"
  SEND_TELEMETRY: "false"
  INIT_ADMIN_API_TOKENS: "*:*.league-admin-token"
  NODE_PATH: $PREFIX/node_modules
setup: |
  initdb --pgdata data --username unleash --no-sync
  pg_ctl start --pgdata data --log postgres.log -o "-h 127.0.0.1 -k $HOME -F"
start: node -e 'require("unleash-server").start()'
url: http://127.0.0.1:4242
spec: http://127.0.0.1:4242/docs/openapi.json
headers: {Authorization: "*:*.league-admin-token"}
watch: [/api/admin/projects/default/features, /api/admin/context, /api/admin/tag-types,
        /api/admin/strategies, /api/admin/segments, /api/admin/environments,
        /api/admin/api-tokens, /api/admin/user-admin, /api/admin/maintenance]
volatile: [seenAt]
# These call out.
exclude: ["* /api/admin/addons*", "* *email*"]
