import pytest

from harness.browsers import Chromium, Firefox, Page


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        is_firefox = request.param == "firefox"
        driver = Firefox(tmp_path_factory.mktemp("firefox")) if is_firefox else Chromium()
    with driver:
        yield driver


@pytest.fixture
def page(browser):
    page = Page(browser)
    page.resize(1280)
    yield page
    browser.get("about:blank")
    assert browser.complaints() == []
