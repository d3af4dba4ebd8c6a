title: FlowFuse 2
stack: JavaScript, Fastify
held_out: true
conda: [nodejs=20, postgresql=16]
npm: ["@flowfuse/flowfuse@2", bcryptjs@2]
files:
  # bcrypt needs a compiler to install.
  plain-bcrypt.cjs: |
    const Module = require("module"), load = Module._load;
    Module._load = (name, ...rest) => load(name === "bcrypt" ? "bcryptjs" : name, ...rest);
  # With the stub driver, no instance is really started.
  flowforge.yml: |
    host: 127.0.0.1
    port: 3000
    base_url: http://127.0.0.1:3000
    domain: example.com
    db: {type: postgres, host: 127.0.0.1, user: flowfuse, database: postgres}
    driver: {type: stub}
    telemetry: {enabled: false}
    create_admin: true
    create_admin_access_token: true
env: {FLOWFORGE_HOME: $HOME, NODE_OPTIONS: --require $HOME/plain-bcrypt.cjs}
setup: |
  mkdir etc var && mv flowforge.yml etc
  initdb --pgdata data --username flowfuse --no-sync
  pg_ctl start --pgdata data --log postgres.log -o "-h 127.0.0.1 -k $HOME -F"
start: flowfuse | tee started.log
login: |
  psql -q -h 127.0.0.1 -U flowfuse postgres -c 'UPDATE "Users" SET password_expired = false'
  grep -o 'ffpat_[A-Za-z0-9_-]*' started.log
url: http://127.0.0.1:3000
spec: http://127.0.0.1:3000/api/json
headers: {Authorization: Bearer $TOKEN}
watch: [/api/v1/users, /api/v1/teams, /api/v1/team-types, /api/v1/project-types, /api/v1/stacks,
        /api/v1/templates]
