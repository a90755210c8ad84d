import shutil
from contextlib import closing

from fitline.settings import load_settings
from fitline.store.database import Database
from fitline.store.lti.scores import decode_score, find_column_maxima, lti_scores
from fitline.store.maintenance.migration import migrate_database
from tests.support.servers import ROOT


def test_score_delivered_by_release_counts_as_column_best(tmp_path):
    shutil.copy(ROOT / "tests/store/maintenance/releases/0.1.0/fitline.db", tmp_path)
    with closing(Database(load_settings({"FITLINE_DATA_DIR": str(tmp_path)}))) as database:
        migrate_database(database)
        with database.begin_read() as connection:
            score = decode_score(connection.execute(lti_scores.select()).one())
        assert (score.score, score.state, score.is_confirmed) == (0.5, "sent", False)
        assert find_column_maxima(database, score) == (0.5, None)
