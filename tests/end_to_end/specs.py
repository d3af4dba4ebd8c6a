"""Builds the parts of OpenAPI documents for tests."""

STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def document(paths, version="3.0.3", **keys):
    return {"swagger" if version == "2.0" else "openapi": version,
            "info": {"title": "Test", "version": "1"}, "paths": paths, **keys}


def parameter(name, place, schema=STRING, **keys):
    return {"name": name, "in": place, "schema": schema, **keys}


def record(*required, **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def array(items):
    return {"type": "array", "items": items}


def content(schema, media_type="application/json"):
    return {"content": {media_type: {"schema": schema}}}


def operation(name, *parameters, body=None, media_type="application/json", answer=None):
    keys = {"operationId": name, "parameters": list(parameters),
            "responses": {"200": content(answer) if answer else {}}}
    if body:
        keys["requestBody"] = {"required": True, **content(body, media_type)}
    return keys
