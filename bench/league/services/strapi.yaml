title: Strapi 5.54
stack: TypeScript, Koa
conda: [nodejs=22, postgresql=16]
npm: ["@strapi/strapi@5.54.0", "@strapi/plugin-documentation@5.54.0",
      "@strapi/plugin-users-permissions@5.54.0", pg@8]
files:
  package.json: |
    {"name": "league", "version": "1.0.0", "dependencies": {"@strapi/strapi": "5",
     "@strapi/plugin-documentation": "5", "@strapi/plugin-users-permissions": "5"}}
  server.json: '{"host": "127.0.0.1", "port": 1337, "app": {"keys": ["one", "two"]}}'
  database.json: |
    {"connection": {"client": "postgres",
                    "connection": {"host": "127.0.0.1", "user": "strapi", "database": "postgres"}}}
  admin.json: |
    {"serveAdminPanel": false, "auth": {"secret": "league"}, "apiToken": {"salt": "league"},
     "transfer": {"token": {"salt": "league"}}}
  middlewares.json: |
    ["strapi::logger", "strapi::errors", "strapi::security", "strapi::cors", "strapi::poweredBy",
     "strapi::query", "strapi::body", "strapi::session", "strapi::favicon", "strapi::public"]
env: {JWT_SECRET: league, STRAPI_TELEMETRY_DISABLED: "true"}
# It has no content type of its own, which leaves the API of users, roles and uploads.
setup: |
  mkdir -p config public/uploads src/api
  mv server.json database.json admin.json middlewares.json config
  ln -s "$PREFIX/node_modules" .
  initdb --pgdata .data --username strapi --no-sync
  pg_ctl start --pgdata .data --log postgres.log -o "-h 127.0.0.1 -k $HOME -F"
start: strapi start
login: |
  post() { curl -sSf "http://127.0.0.1:1337/admin/$1" --json "$2" "${@:3}"; }
  field() { node -p "JSON.parse(fs.readFileSync(0)).data.$1"; }
  admin=$(post register-admin \
    '{"email": "demo@example.test", "password": "Demo-pass-1", "firstname": "Demo"}' | field token)
  post api-tokens '{"name": "league", "type": "full-access", "lifespan": null}' \
    --oauth2-bearer "$admin" | field accessKey
url: http://127.0.0.1:1337/api
spec: src/extensions/documentation/documentation/1.0.0/full_documentation.json
headers: {Authorization: Bearer $TOKEN}
watch: [/users, /users-permissions/roles, /upload/files]
# These call out.
exclude: ["* /connect/*", "* /auth/*/callback", "* /auth/forgot-password", "* *email-confirmation"]
verdicts:
  - operation: postAuthLocalRegister
    finding: auth-bypass
    real: false
    why: Signing up is public by design. The spec only states one credential for every operation.
