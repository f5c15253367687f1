import pytest

from tests.support.check_page import CheckPage


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    page = CheckPage(tmp_path_factory.mktemp("check-page"))
    yield page
    page.close()
