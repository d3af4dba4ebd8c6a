title: Signal K 2.23
stack: TypeScript, Express
conda: [nodejs=22]
npm: [signalk-server@2.23]
files:
  settings.json: '{"mdns": false, "interfaces": {"nmea-tcp": false, "tcp": false}, "pipedProviders": []}'
  resources-provider.json: |
    {"enabled": true, "configuration": {"custom": [], "standard":
      {"routes": true, "waypoints": true, "notes": true, "regions": true, "charts": true}}}
setup: |
  mkdir -p plugin-config-data node_modules/@signalk
  mv resources-provider.json plugin-config-data
  ln -s "$PREFIX/node_modules/@signalk/resources-provider" node_modules/@signalk
start: signalk-server -c "$HOME"
url: http://127.0.0.1:3000/signalk/v2/api
spec: http://127.0.0.1:3000/skServer/openapi/resources
watch: [/resources/routes, /resources/waypoints, /resources/notes, /resources/regions]
