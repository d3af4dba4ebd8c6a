title: PostGraphile 4
stack: TypeScript, PostgreSQL
protocol: graphql
conda: [nodejs=20, postgresql=16]
npm: [postgraphile@4]
files:
  schema.sql: |
    create table author (id serial primary key, name varchar(80) not null unique, born date);
    create table book (id serial primary key, title text not null,
                       pages integer check (pages > 0), author_id integer not null references author);
    insert into author (name) values ('Ann'), ('Bob');
    insert into book (title, author_id) values ('First', 1), ('Second', 2);
setup: |
  initdb --pgdata data --username league --no-sync
  pg_ctl start --pgdata data --log postgres.log -o "-h 127.0.0.1 -k $HOME -F"
  psql --host 127.0.0.1 --username league --file schema.sql postgres
start: >-
  postgraphile --connection postgres://league@127.0.0.1:5432/postgres --host 127.0.0.1 --port 5000
  --disable-query-log
url: http://127.0.0.1:5000/graphql
spec: http://127.0.0.1:5000/graphql
watch:
  - path: ""
    body:
      query: >-
        { allAuthors { nodes { id name born } } allBooks { nodes { id title pages authorId } } }
verdicts:
  - operation: "create*"
    finding: server-error
    real: true
    why: A NUL in any text reaches PostgreSQL, whose own error is then the answer, in a 200.
  - operation: "update*"
    finding: server-error
    real: true
    why: The same fault, when an update is the place that is shown.
