import pytest

from centroidlab.algorithms import InputError
from centroidlab.resources.files import written


def test_the_target_changes_only_once_the_writing_is_done(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with written(target) as draft:
        draft.write_text("new")
        assert (draft.suffix, target.read_text()) == (".csv", "old")
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "new")


@pytest.mark.parametrize("name", ["out.csv", ".csv"])
def test_a_draft_has_no_leading_dot_for_samba_to_hide_it_by(tmp_path, name):
    with written(tmp_path / name) as draft:
        assert (draft.parent, draft.name.startswith(".")) == (tmp_path, False)


def test_a_new_file_has_ordinary_permissions(tmp_path):
    (tmp_path / "plain").touch()
    with written(tmp_path / "out") as draft:
        draft.write_text("new")
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(raised), written(target):
        raise failure
    assert (list(tmp_path.iterdir()), target.read_text()) == ([target], "old")


@pytest.mark.parametrize(("name", "cause"), [("gone/out.csv", "No such"), ("", "a folder")])
def test_a_bad_target_is_refused_with_its_cause(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"Cannot write.*{cause}"), written(tmp_path / name):
        pass
