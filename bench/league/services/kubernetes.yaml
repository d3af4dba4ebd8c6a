title: Kubernetes 1.34, core group
stack: Go, go-restful
held_out: true
conda: [kubernetes-server=1.34, kubernetes-client=1.34, etcd]
files:
  tokens.csv: league-token,league,1,system:masters
setup: openssl genrsa -out accounts.key 2048
# The proxy stands in for TLS. There is no controller and no node, so nothing is ever run.
start: |
  etcd --data-dir data --unsafe-no-fsync --log-level error &
  kubectl proxy --server https://127.0.0.1:6443 --insecure-skip-tls-verify --token league-token &
  exec kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --token-auth-file tokens.csv \
    --bind-address 127.0.0.1 --advertise-address 192.0.2.1 --service-cluster-ip-range 10.0.0.0/16 \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer https://league.example --disable-admission-plugins ServiceAccount
url: http://127.0.0.1:8001
spec: http://127.0.0.1:8001/openapi/v3/api/v1
watch: [/api/v1/namespaces/default/services/kubernetes, /api/v1/namespaces, /api/v1/nodes, /api/v1/pods,
        /api/v1/secrets, /api/v1/persistentvolumes]
volatile: [resourceVersion]
# These open a connection to a pod or a node.
exclude: ["* */proxy*", "* */exec", "* */attach", "* */portforward"]
