# The REST face of node/notes.js.
openapi: 3.0.3
info: {title: Notes, version: "1"}
security: [{token: []}]
paths:
  /folders:
    get: {operationId: listFolders, responses: &any {default: {description: Any}}}
    post:
      operationId: createFolder
      requestBody: {required: true, content: {application/json: {schema: {
        type: object, required: [name], properties: {name: {type: string}}}}}}
      responses: *any
  /folders/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    delete: {operationId: deleteFolder, responses: *any}
  /notes:
    get:
      operationId: listNotes
      parameters: [{name: limit, in: query, schema: {type: integer}}]
      responses: *any
    post:
      operationId: createNote
      requestBody: {required: true, content: {application/json: {schema: {
        type: object, required: [title, folderId], properties: {
          title: {type: string}, folderId: {type: string}, color: {enum: [RED, BLUE]}}}}}}
      responses: *any
  /notes/{id}:
    parameters: *id
    get: {operationId: getNote, responses: *any}
    patch:
      operationId: updateNote
      requestBody: {required: true, content: {application/json: {schema: {
        type: object, properties: {title: {type: string}, stars: {type: integer}}}}}}
      responses: *any
    delete: {operationId: deleteNote, responses: *any}
  /notes/purge:
    post: {operationId: purgeNotes, responses: *any}
  /notes/dedupe:
    post: {operationId: dedupeNotes, responses: *any}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
