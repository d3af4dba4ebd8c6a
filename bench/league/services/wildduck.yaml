title: WildDuck 1.46
stack: JavaScript, Restify
held_out: true
conda: [nodejs=20, mongodb, redis-server]
npm: [wildduck@1.46.1]
files:
  config.toml: |
    [api]
    host = "127.0.0.1"
    port = 8080
    accessToken = "league-access-token"
    [api.accessControl]
    enabled = true
    [imap]
    enabled = false
    [pop3]
    enabled = false
    [lmtp]
    enabled = false
env: {NODE_CONFIG_DIR: $PREFIX/node_modules/wildduck/config}
setup: |
  mkdir data
  mongod --fork --dbpath data --logpath mongod.log --bind_ip 127.0.0.1 --nounixsocket
  redis-server --daemonize yes --bind 127.0.0.1 --save ""
start: node "$PREFIX/node_modules/wildduck/server.js" --config="$HOME/config.toml"
url: http://127.0.0.1:8080
spec: $PREFIX/node_modules/wildduck/docs/api/openapidocs.json
headers: {X-Access-Token: league-access-token}
watch: [/users, /addresses, /domainaliases, /dkim, /certs, /webhooks, /settings]
