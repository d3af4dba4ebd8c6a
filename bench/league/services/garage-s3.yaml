title: Garage 2.2
stack: Rust, hyper
held_out: true
conda: [garage=2.2]
files:
  garage.toml: |
    metadata_dir = "meta"
    data_dir = "data"
    db_engine = "sqlite"
    replication_factor = 1
    rpc_bind_addr = "127.0.0.1:3901"
    rpc_public_addr = "127.0.0.1:3901"
    rpc_secret = "1111111111111111111111111111111111111111111111111111111111111111"
    [s3_api]
    s3_region = "garage"
    api_bind_addr = "127.0.0.1:3900"
    [admin]
    api_bind_addr = "127.0.0.1:3903"
    admin_token = "league-admin-token"
env: {GARAGE_CONFIG_FILE: $HOME/garage.toml}
setup: garage admin-api-schema >openapi.json
start: garage server
# A node stores nothing until it has a place in the cluster's layout.
login: |
  until garage status >&2; do sleep 0.2; done
  garage layout assign -z here -c 1G "$(garage node id -q | cut -d@ -f1)" >&2
  garage layout apply --version 1 >&2
url: http://127.0.0.1:3903
spec: openapi.json
headers: {Authorization: Bearer league-admin-token}
watch: [/v2/ListBuckets, /v2/ListKeys, /v2/ListAdminTokens, /v2/GetClusterLayout]
