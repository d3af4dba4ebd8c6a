title: pygeoapi 0.23
stack: Python, Flask
held_out: true
conda: [pygeoapi=0.23, python=3.12]
files:
  places.json: |
    {"_default": {"1": {"id": "oslo", "type": "Feature", "properties": {"name": "Oslo", "floors": 3},
                        "geometry": {"type": "Point", "coordinates": [10.7, 59.9]}}}}
  config.yml: |
    server:
      bind: {host: 127.0.0.1, port: 5000}
      url: http://127.0.0.1:5000
      mimetype: application/json; charset=UTF-8
      encoding: utf-8
      languages: [en-US]
      limits: {default_items: 10, max_items: 50}
      map: {url: "http://127.0.0.1/{z}/{x}/{y}.png", attribution: none}
      manager: {name: TinyDB, connection: jobs.json, output_dir: .}
    logging: {level: ERROR}
    metadata:
      identification:
        {title: Places, description: Places, keywords: [places], keywords_type: theme,
         terms_of_service: none, url: "http://example.test"}
      license: {name: CC0, url: "http://example.test"}
      provider: {name: Demo, url: "http://example.test"}
      contact: {name: Demo, email: demo@example.test, url: "http://example.test"}
    resources:
      places:
        type: collection
        title: Places
        description: Places
        keywords: [places]
        extents: {spatial: {bbox: [-180, -90, 180, 90]}}
        providers: [{type: feature, name: TinyDB, data: places.json, id_field: id, editable: true}]
      hello-world: {type: process, processor: {name: HelloWorld}}
env: {PYGEOAPI_CONFIG: $HOME/config.yml, PYGEOAPI_OPENAPI: $HOME/openapi.yml}
setup: pygeoapi openapi generate config.yml --output-file openapi.yml
start: flask --app pygeoapi.flask_app:APP run --host 127.0.0.1 --port 5000
url: http://127.0.0.1:5000
spec: http://127.0.0.1:5000/openapi?f=json
watch: ["/collections/places/items?f=json", "/jobs?f=json"]
volatile: [timeStamp]
