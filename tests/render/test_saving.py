from pathlib import Path

import pytest

from lofedu import InputError
from lofedu.render.saving import save


@pytest.fixture
def existing(tmp_path):
    path = tmp_path / "old.csv"
    save(path, "old")
    return path


def test_a_file_is_replaced_only_on_request(existing):
    with pytest.raises(InputError, match="--force"):
        save(existing, "new")
    assert existing.read_text() == "old"
    save(existing, "새", overwrite=True)
    assert existing.read_text("utf-8") == "새"


def test_the_input_is_never_replaced_under_any_name(existing):
    alias = existing.with_name("alias.csv")
    alias.hardlink_to(existing)
    with pytest.raises(InputError, match="is the input"):
        save(alias, "new", overwrite=True, inputs=[existing])


def test_a_failed_write_leaves_the_folder_as_it_was(existing, monkeypatch):
    def half(path, content):
        path.write_text("ha")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(InputError, match="No space left"):
        save(existing, "new", overwrite=True)
    assert [(path, path.read_text()) for path in existing.parent.iterdir()] == [(existing, "old")]
