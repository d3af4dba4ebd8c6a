title: PowerDNS 4.7
stack: C++
debian: [pdns-server, pdns-backend-sqlite3, sqlite3]
files:
  pdns.conf: |
    module-dir=$LD_LIBRARY_PATH/pdns
    socket-dir=$HOME
    launch=gsqlite3
    gsqlite3-database=$HOME/pdns.db
    gsqlite3-dnssec=yes
    gsqlite3-pragma-synchronous=0
    local-address=127.0.0.1
    local-port=5300
    security-poll-suffix=
    api=yes
    api-key=league-api-key
    webserver-address=127.0.0.1
    webserver-port=8081
setup: sqlite3 pdns.db <"$PREFIX/usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql"
start: pdns_server --config-dir="$HOME"
url: http://127.0.0.1:8081/api/v1
spec: http://127.0.0.1:8081/api/docs
headers: {X-API-Key: league-api-key}
watch: [/servers/localhost/zones, /servers/localhost/tsigkeys, /servers/localhost/autoprimaries,
        /servers/localhost/config]
# These call out.
exclude: ["* */notify", "* */axfr-retrieve"]
