"""Reading, listing, changing and deleting the rows of a kind."""

from random import Random

from harness.server import Reply

from .api import FLAG, TEXT, Api, Call, Refusal, array, record
from .kind import Kind, touch
from .routes import add_route


def add_row_operations(api: Api, kind: Kind, random: Random) -> None:
    style = kind.style
    switch = style.join("apply to all") if random.random() < 0.08 else ""
    # An ORM leaves out a condition whose value is missing, and so matches every row.
    matches_all = style.routes != "rest" and random.random() < 0.3

    def read(call: Call) -> Reply:
        return Reply(200, style.wrap(kind.get(call.need(kind.parameter))))

    def list_rows(call: Call) -> Reply:
        return Reply(200, style.wrap(kind.under(kind.parent_in(call))[:kind.page]))

    def update(call: Call) -> Reply:
        row = kind.get(call.need(kind.parameter))
        for each in kind.rows.values() if switch and call.is_on(switch) else [row]:
            each[style.language.text] = call.values.get(style.language.text)
            touch(each)
        return Reply(200, style.wrap(row))

    def delete(call: Call) -> Reply:
        if matches_all and kind.parameter not in call.values:
            rows = list(kind.rows.values())
        else:
            rows = [kind.get(call.need(kind.parameter))]
        if not kind.cascades and any(child.under(row) for child in kind.children for row in rows):
            raise Refusal(409, f"the {kind.noun} is not empty")
        for row in rows:
            kind.remove(row)
        return Reply(204)

    answer = style.wrap_schema(kind.schema)
    if "read" in kind.has:
        add_route(api, kind, "read", read, "read", on_row=True, answer=answer)
    if "list" in kind.has:
        add_route(api, kind, "list", list_rows, "list",
                  answer=style.wrap_schema(array(kind.schema)))
    if "update" in kind.has:
        fields = {style.language.text: TEXT, **({switch: FLAG} if switch else {})}
        add_route(api, kind, "update", update, "update" + ", switch" * bool(switch), on_row=True,
                  method="PATCH" if kind.create == "put" else random.choice(["PATCH", "PUT"]),
                  body=record({}, fields), answer=answer)
    if "delete" in kind.has:
        add_route(api, kind, "delete", delete, "delete" + ", optional filter" * matches_all,
                  on_row=True, status=204)
