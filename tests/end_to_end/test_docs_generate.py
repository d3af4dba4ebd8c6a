"""`aat docs generate`."""

import re

import pytest


@pytest.fixture
def library(project):
    project.graph(title="Library", notes="Loans last a month.",
                  workflows=[{"name": "Borrow", "description": "Take a book home"}])
    project.domain({"valuePools": {"isbns": {"description": "Books", "type": "string",
                                             "values": ["111", "222"]}}})
    project.node("lend", "POST /loans", requires=["member"], cleanup="giveBack", inputs={
        "isbn": {"type": "string", "default": {"poolRef": "isbns"},
                 "constraints": {"minLength": 3, "maxLength": 13, "pattern": "^(1|2)+$"}},
        "days": {"type": "integer", "optional": True, "default": 7,
                 "constraints": {"min": 1, "max": 28}},
        "cover": {"type": "enum[hard, soft]", "default": {"from": "find.cover"}},
    }, outputs={"loanId": "string"})
    project.node("giveBack", "DELETE /loans/{{loanId}}", inputs={"loanId": "string"})
    project.node("find", "GET /books", outputs={"cover": "string"}, description="Look one up")
    project.node("join", "POST /members", satisfies=["member"])
    project.write("docs/nodes/lend.md", "Ask **nicely**.\n")
    return project


def test_one_page_shows_the_graph_in_dependency_order(aat, library):
    aat("docs generate", exit=0)
    page = (library.path / "workflow.md").read_text()

    assert re.findall(r"^#+ .*", page, re.MULTILINE) == [
        "# Library", "## Diagram", "## Workflows", "## Entry points", "## Nodes", "### find",
        "### join", "### lend", "### giveBack", "## Cleanup", "## Notes"]
    for part in ['n2 -->|"cover"| n0', 'n3 -->|"member"| n0', "n0 -.->|cleanup| n1",
                 "| Borrow | base | Take a book home |",
                 "\n- [find](#find): Look one up\n- [join](#join)\n\n",
                 '| 3 to 13 characters; matches `^(1\\|2)+$` | For example `"111"`, `"222"`. |',
                 "| `days` | `integer` | no | `7` | 1 to 28 |",
                 "| `cover` | `enum[hard, soft]` | yes | from `find.cover` |",
                 "Ask **nicely**.\n\n### giveBack", "| [lend](#lend) | [giveBack](#giveback) |"]:
        assert part in page
    printed = aat("docs generate --output - --title Other", exit=0).stdout
    assert printed == page.replace("# Library", "# Other")


def test_split_pages_link_to_each_other(aat, library):
    aat("docs generate --split", exit=0)

    pages = list((library.path / "docs/api").rglob("*.md"))
    assert sorted(page.stem for page in pages) == ["find", "giveBack", "index", "join", "lend"]
    links = [page.parent / target for page in pages
             for target in re.findall(r"\]\((.*?)\)", page.read_text())]
    assert {link.resolve() for link in links} == set(pages)
    assert "Ask **nicely**." in (library.path / "docs/api/nodes/lend.md").read_text()


def test_split_pages_never_replace_the_notes(aat, library):
    assert "would replace the notes" in aat("docs generate --split --output docs", exit=2).stderr
    assert (library.path / "docs/nodes/lend.md").read_text() == "Ask **nicely**.\n"


def test_names_and_descriptions_stay_text(aat, project):
    project.graph(nodes={'../a"b': {"adapter": "a", "description": "<img> [x](y) \x1b[2J"}})
    aat("docs generate --split --output out", exit=0)

    assert [file.name for file in (project.path / "out/nodes").iterdir()] == ["..%2Fa%22b.md"]
    index = (project.path / "out/index.md").read_text()
    assert 'n0["../a#34;b"]' in index
    assert "\\<img> \\[x](y)" in index and "\x1b" not in index
