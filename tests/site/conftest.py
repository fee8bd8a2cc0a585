import os
import shutil

import pytest
from browser import chromium
from site_tools import build_from_wheel, served


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    if shutil.which("npm") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the site needs npm")
    return build_from_wheel(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def site(site_folder):
    with served(site_folder) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started
