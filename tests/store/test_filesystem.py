import pytest

from fitline.store.filesystem import stage_secret_file


def test_stage_secret_file_after_rename_leaves_one_private_file(tmp_path):
    with stage_secret_file(tmp_path, "secret") as temporary_path:
        path = temporary_path.replace(tmp_path / "key")
    assert list(tmp_path.iterdir()) == [path]
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("secret\n", 0o600)


def test_stage_secret_file_after_failed_rename_leaves_no_file(tmp_path):
    with pytest.raises(FileNotFoundError), stage_secret_file(tmp_path, "secret") as temporary_path:
        temporary_path.replace(tmp_path / "absent/key")
    assert list(tmp_path.iterdir()) == []
