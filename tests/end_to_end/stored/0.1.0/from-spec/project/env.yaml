environment: test
apiBaseUrl: http://127.0.0.1:18765/us/v1
