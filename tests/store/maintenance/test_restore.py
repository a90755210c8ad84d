"""`restore --replace` must not make revoked credentials or stale ETags valid again."""

from datetime import timedelta

import pytest

from fitline.errors import FitlineError
from fitline.lti.protocol.tool_keys import get_private_keys
from fitline.services.api_keys import create_key, revoke_key
from fitline.services.platforms import consume_invitation, create_invitation
from fitline.store.api_keys import find_key
from tests.lti.drivers import LTI_SECRET, invoke_cli
from tests.support.clients import assert_problem, assert_success
from tests.support.datasets import create_dataset


@pytest.fixture
def environment(environment):
    return environment | LTI_SECRET


@pytest.fixture
def create_backup(environment, tmp_path):
    """Write a backup, and return a function that restores it."""

    def run_command(*arguments):
        result = invoke_cli(environment, *arguments)
        assert result.exit_code == 0, result.output

    def write_backup(name="backup"):
        run_command("backup", str(tmp_path / name))
        return lambda: run_command("restore", "--replace", str(tmp_path / name))

    return write_backup


def test_etag_after_restore_matches_only_the_same_data(authenticated_client, create_backup):
    dataset = create_dataset(authenticated_client)
    restored_etag, restore = authenticated_client.get(f"{dataset}/fit").headers["ETag"], create_backup()
    assert_success(authenticated_client.post(f"{dataset}/rows", json={"x": [6], "y": [20]}))
    discarded = authenticated_client.get(f"{dataset}/fit")
    restore()
    assert (
        authenticated_client.get(f"{dataset}/fit", headers={"If-None-Match": restored_etag}).status_code
        == 304
    )
    assert_success(authenticated_client.post(f"{dataset}/rows", json={"x": [6], "y": [-20]}))
    response = authenticated_client.get(
        f"{dataset}/fit", headers={"If-None-Match": discarded.headers["ETag"]}
    )
    assert response.status_code == 200
    assert response.headers["Dataset-Revision"] == discarded.headers["Dataset-Revision"]
    assert_problem(
        authenticated_client.delete(dataset, headers={"If-Match": discarded.headers["ETag"]}),
        "precondition_failed",
    )


def test_revoked_keys_stay_revoked_across_successive_restores(database, key, create_backup):
    early_key, restore_early = create_key(database, "tests"), create_backup("early")
    late_key, restore_late = create_key(database, "late"), create_backup("late")
    revoke_key(database, early_key)
    revoke_key(database, late_key)
    for restore in (restore_early, restore_late):
        restore()
        assert find_key(database, key) is not None
        assert (find_key(database, early_key), find_key(database, late_key)) == (None, None)


def test_revoked_lti_key_and_used_invitation_stay_invalid(environment, database, workspace_id, create_backup):
    used, unused = (create_invitation(database, workspace_id, timedelta(days=1)) for _ in range(2))
    revoked_pems, restore = get_private_keys(database), create_backup()
    invoke_cli(environment, "lti", "rotate-key", "--revoke")
    current_pems = get_private_keys(database)
    with consume_invitation(database, used):
        pass
    restore()
    assert get_private_keys(database) == current_pems != revoked_pems
    with consume_invitation(database, unused) as invited_workspace_id:
        assert invited_workspace_id == workspace_id
    with pytest.raises(FitlineError, match="unknown, used or expired"), consume_invitation(database, used):
        pass
