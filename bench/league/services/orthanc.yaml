title: Orthanc 1.10
stack: C++, CivetWeb
debian: [orthanc]
files:
  orthanc.json: |
    {"StorageDirectory": "data", "IndexDirectory": "data", "HttpPort": 8042,
     "DicomServerEnabled": false, "RemoteAccessAllowed": false, "ExecuteLuaEnabled": false,
     "AuthenticationEnabled": true, "RegisteredUsers": {"demo": "demo-password"}}
env:
  DCMDICTPATH: $PREFIX/usr/share/libdcmtk17/dicom.dic
setup: Orthanc --openapi=spec.json
start: Orthanc orthanc.json
url: http://127.0.0.1:8042
spec: spec.json
headers: {Authorization: Basic ZGVtbzpkZW1vLXBhc3N3b3Jk}
watch: [/patients, /instances, /modalities, /peers, /tools/log-level, /tools/default-encoding,
        /tools/metrics, /tools/accepted-transfer-syntaxes, /tools/unknown-sop-class-accepted]
# These run a script, write a file where they are told to, or call out.
exclude: ["* /tools/execute-script", "* */export", "* /tools/dicom-echo", "POST /modalities/*",
          "POST /peers/*", "GET /peers/*/system", "POST /queries/*"]
