title: json-graphql-server 3
stack: JavaScript, graphql-http
protocol: graphql
conda: [nodejs=20]
npm: [json-graphql-server@3]
files:
  data.json: |
    {"users": [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bob"}],
     "posts": [{"id": 1, "title": "First", "views": 5, "user_id": 1},
               {"id": 2, "title": "Second", "views": 7, "user_id": 2}],
     "comments": [{"id": 1, "body": "Fine", "post_id": 1}]}
start: json-graphql-server data.json --port 3000 --host 127.0.0.1
url: http://127.0.0.1:3000/
spec: http://127.0.0.1:3000/
watch:
  - path: ""
    body:
      query: >-
        { allUsers { id name } allPosts { id title views user_id } allComments { id body post_id } }
