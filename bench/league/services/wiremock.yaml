title: WireMock 3
stack: Java, Jetty
conda: [openjdk=17]
npm: [wiremock@3]
start: java -jar "$PREFIX"/node_modules/wiremock/build/*.jar --bind-address 127.0.0.1 --port 8080
url: http://127.0.0.1:8080
spec: http://127.0.0.1:8080/__admin/docs/swagger
watch: [/__admin/mappings, /__admin/settings, /__admin/scenarios, /__admin/files]
# These make it call out.
exclude: ["* /__admin/recordings/*"]
crash_site: >-
  (?m)^(?:Caused by: )?[\w.]+(?:Exception|Error).*\n(?:(?!\tat com\.github|\d{4}-|Caused by).*\n)*\tat com\.github\.tomakehurst.*\((?P<file>\w+\.java):(?P<line>\d+)\)\n(?!(?:\t.*\n)*Caused by)
