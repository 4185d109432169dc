import pytest


@pytest.fixture(scope="module")
def browser():
    from scripts.browser.chromium import chromium  # playwright is only among the maintainers' tools

    with chromium() as browser:
        yield browser
