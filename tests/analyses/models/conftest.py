from contextlib import closing

import pytest

from fitline.app import create_app
from fitline.services.api_keys import create_key
from fitline.settings import load_settings
from tests.support.clients import create_app_client
from tests.support.databases import migrate_environment


@pytest.fixture(scope="package")
def api(tmp_path_factory):
    """A client with a key. The tests of this directory share its SQLite database."""
    environment = migrate_environment({"FITLINE_DATA_DIR": str(tmp_path_factory.mktemp("models"))})
    app = create_app(load_settings(environment))
    with closing(app.extensions["fitline"].database) as database:
        yield create_app_client(app, create_key(database, "tests"))
