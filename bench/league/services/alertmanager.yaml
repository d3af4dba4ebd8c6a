title: Alertmanager 0.25
stack: Go, go-swagger
debian: [prometheus-alertmanager]
files:
  config.yml: |
    route: {receiver: nobody}
    receivers: [{name: nobody}]
# Debian's build reads its templates from a fixed path, so a copy is pointed at this folder.
# The spec is compiled into the program, which does not serve it.
setup: |
  cp -r "$PREFIX"/usr/share/prometheus/alertmanager/* .
  perl -pe 's|/usr/share/prometheus/alertmanager|"." . "/" x (length($&) - 1)|ge' \
    "$PREFIX/usr/bin/prometheus-alertmanager" >alertmanager
  chmod +x alertmanager
  perl -0777 -ne 'print $& if /\{\n  "consumes".*?\n\}/s' alertmanager >spec.json
start: >-
  ./alertmanager --config.file=config.yml --storage.path=data
  --web.listen-address=127.0.0.1:9093 --cluster.listen-address=
url: http://127.0.0.1:9093/api/v2
spec: spec.json
# Nothing deletes an alert, and a deleted silence stays listed as expired.
watch: [/receivers, /silences, /alerts]
crash_site: >-
  runtime/panic\.go:.*\n(?:.*\n)*?\tgithub\.com/prometheus/alertmanager/.*/(?P<file>\w+\.go):(?P<line>\d+)
