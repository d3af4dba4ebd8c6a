"""aat-project.yaml: what its paths mean, and how it is found."""

import pytest

from harness import Project
from harness.problems import assert_problems, sections


@pytest.fixture
def make_project(tmp_path, server):
    """Projects in folders of their own. Each one's plan `ping` asks for /NAME."""
    server.route("*", {})

    def make(name):
        project = Project(tmp_path / name, server.url)
        project.manifest(name=name)
        project.node("ping", f"GET /{name}")
        project.plan("ping", ["ping"])
        return project

    return make


def test_paths_start_at_the_manifest_and_hold_no_variables(aat, make_project, server, tmp_path):
    project = make_project("one")
    (project.path / "env.yaml").rename(project.path / "${name}.yaml")
    project.write("more/second.yaml", {"execution": {"steps": [{"node": "ping"}]}})
    project.manifest(graph=str(project.path / "graph.yaml"), templates="templates/",
                     environment="${name}.yaml", plans=["plans", "more/"], archives="kept",
                     description="d", tags=["t"], traces="no", visualizers="no", docs="no")

    run = aat("run plan second --manifest one", env={"name": "env"}, exit=0)

    assert server.lines == ["GET /one"]
    assert run.archive_path.parent.parent == project.path / "kept"


def test_archives_go_under_the_working_directory_by_default(aat, make_project, tmp_path):
    make_project("one")

    run = aat("run plan ping --manifest one", exit=0)

    assert run.archive_path.parent.parent == tmp_path / "_output" / "runs"


def test_nothing_is_found_by_convention(aat, project):
    for name in ("domain.yaml", "layers/a.yaml", "workflows/a.yaml"):
        project.write(name, "not: [valid")

    assert list(sections(aat("validate", exit=0))) == ["Manifest", "Environment", "Graph structure"]


def test_a_missing_directory_counts_as_empty(aat, project):
    project.manifest(plans="p", workflows="w", layers="l")

    run = aat("validate --strict", exit=0)

    assert [line.split()[2] for line in run.stdout.splitlines() if "note:" in line] == [
        "plans", "workflows", "layers"]
    assert aat("plan list", exit=0).stdout == "Found 0 plan(s):\n"


def test_graph_and_templates_are_required(aat, project):
    project.write("aat-project.yaml", "name: bare\n")

    assert_problems(aat("validate", exit=1), 'needs the key "graph"', 'needs the key "templates"')


def test_the_sources_of_a_manifest_in_order_of_strength(aat, make_project, server, tmp_path):
    flag, near, variable, user = map(make_project, ("flag", "near", "variable", "user"))
    (flag.path / "aat-project.yaml").rename(flag.path / "any.name")
    for folder in ("home/.config", "xdg"):
        (tmp_path / folder / "aat").mkdir(parents=True)
    (tmp_path / "home/.config/aat/config.yaml").write_text(f"default_project: {user.path}\nx: 1")
    (tmp_path / "xdg/aat/config.yaml").write_text(f"default_project: {flag.path}/any.name")
    below, named = near.path / "plans", {"AAT_PROJECT": str(variable.path)}

    aat("run plan ping --manifest", flag.path / "any.name", cwd=below, env=named, exit=0)
    aat("run plan ping", cwd=below, env=named, exit=0)
    aat("run plan ping", env=named, exit=0)
    aat("run plan ping", env={"AAT_PROJECT": "/no/such/project"}, exit=0)
    aat("run plan ping", env={"XDG_CONFIG_HOME": str(tmp_path / "xdg")}, exit=0)

    assert server.lines == [f"GET /{name}" for name in "flag near variable user flag".split()]


def test_one_manifest_wins_whole(aat, make_project):
    near, variable = make_project("near"), make_project("variable")
    near.manifest(environment=None)

    run = aat("run plan ping", cwd=near.path, env={"AAT_PROJECT": str(variable.path)}, exit=2)

    assert 'has no "environment" entry' in run.stderr


def test_a_broken_manifest_is_an_error_unless_a_stronger_one_loads(aat, make_project, tmp_path):
    good, broken = make_project("good"), make_project("broken")
    broken.manifest(grpah="graph.yaml")
    (tmp_path / "home/.config/aat").mkdir(parents=True)
    (tmp_path / "home/.config/aat/config.yaml").write_text("[")

    run = aat("run plan ping", cwd=broken.path, env={"AAT_PROJECT": str(good.path)}, exit=2)
    assert_problems(run, '"grpah"')
    aat("run plan ping --manifest", good.path, cwd=broken.path, exit=0)
    assert "does not exist" in aat("validate --manifest none.yaml", cwd=good.path, exit=2).stderr
    assert aat("validate", exit=2).stderr.startswith("aat: no aat-project.yaml in this directory")


def test_flags_replace_single_entries_or_all_of_the_manifest(aat, make_project, server):
    one, two = make_project("one"), make_project("two")
    two.environment(headers={"X-From": "two"})
    two.domain({"valuePools": {"p": {"description": "d", "type": "t", "values": ["pooled"]}}})
    two.node("ping", "GET /two/{{x}}", inputs={"x": {"type": "t", "default": {"poolRef": "p"}}})

    aat("run plan ping --env-config ../two/env.yaml", cwd=one.path, exit=0)
    run = aat("run plan one/plans/ping.yaml --graph two/graph.yaml --templates two/templates "
              "--env-config one/env.yaml --domain two/domain.yaml --output out", exit=0)

    assert [(request.path, request.header("X-From")) for request in server.requests] == [
        ("/one", "two"), ("/two/pooled", None)]
    assert run.archive_path.parent.parent.name == "out"


def test_the_default_environment_is_for_the_manifests_own_file(aat, project, server):
    server.route("*", {})
    project.node("ping", "GET /")
    project.plan("ping", ["ping"])
    for name in ("env.yaml", "other.yaml"):
        project.write(name, {"shared": {"apiBaseUrl": server.url},
                             "environments": {"_base": {}, "dev": {}}})
    project.manifest(defaultEnvironment="dev")

    aat("run plan ping --env-config ./env.yaml", exit=0)
    assert "no environment is chosen" in aat("run plan ping --env-config other.yaml", exit=2).stderr
    project.manifest(defaultEnvironment="_base")
    assert_problems(aat("validate", exit=1), r'aat-project.yaml:6:.*"_base" is abstract')
