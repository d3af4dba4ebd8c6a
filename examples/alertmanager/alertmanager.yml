# The server's own configuration: a receiver with no integrations notifies nobody.
route:
  receiver: nobody
receivers:
  - name: nobody
