title: Directus 11
stack: TypeScript, Express
held_out: true
conda: [nodejs=22, postgresql=16]
npm: [directus@11]
files:
  # Its sandbox for users' scripts needs a compiler to install, so those are off.
  no-scripts.cjs: |
    const Module = require("module"), load = Module._load;
    Module._load = (name, ...rest) => name.endsWith("out/isolated_vm") ? {ivm: {}} : load(name, ...rest);
env:
  NODE_OPTIONS: --require $HOME/no-scripts.cjs
  HOST: 127.0.0.1
  SECRET: league-secret-of-at-least-thirty-two-bytes
  DB_CLIENT: pg
  DB_CONNECTION_STRING: postgres://directus@127.0.0.1:5432/postgres
  ADMIN_EMAIL: admin@example.com
  ADMIN_PASSWORD: league-password
  ADMIN_TOKEN: league-admin-token
  TELEMETRY: "false"
  SERVE_APP: "false"
  PRESSURE_LIMITER_ENABLED: "false"
setup: |
  initdb --pgdata data --username directus --no-sync
  pg_ctl start --pgdata data --log postgres.log -o "-h 127.0.0.1 -k $HOME -F"
  mkdir uploads extensions
  directus bootstrap
start: directus start
url: http://127.0.0.1:8055
spec: http://127.0.0.1:8055/server/specs/oas
headers: {Authorization: Bearer league-admin-token}
watch: [/users, /roles, /folders, /files, /collections, /presets, /permissions, /flows, /settings]
volatile: [last_access]
