"""Files as people save them, and files that a lenient JSON parser would misread."""

import gc

import pytest

from durak_api import UnreadableRecord, verify
from durak_api.audit.format.record import record_text
from tests.support.cli import durak
from tests.support.records import record

# RFC 8032, section 7.1, test 1.
PRIVATE_KEY = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"
PUBLIC_KEY = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
TEXT = record_text(record(moves=2, names=["Who?", "Ben"]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_signing_key_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "durak.db.key").write_text(f"{PRIVATE_KEY}\r\n", encoding)
    assert durak("keys", "show", "--db", tmp_path / "durak.db").output == f"{PUBLIC_KEY}\n"


def test_half_a_surrogate_pair_does_not_pass_for_a_question_mark():
    assert verify(TEXT.encode()).valid
    assert verify(TEXT.replace("Who?", r"Who\ud800").encode()).failure.check == "chain"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TEXT.replace('"version":1,', '"version":+1,'), "Expecting value"),
        (TEXT.replace('"version":1,', '"version":\f1,'), "Expecting value"),
        (TEXT.replace('"version":1,', f'"version":{"1" * 5000},'), "too many digits"),
        (TEXT.rstrip() + ' "more', "Extra data"),
    ],
    ids=["plus sign", "form feed", "huge number", "open string after the end"],
)
def test_what_is_nearly_json_is_refused(text, cause):
    with pytest.raises(UnreadableRecord, match=cause):
        verify(text.encode())


def test_a_file_that_is_refused_part_way_leaves_no_stray_traceback(monkeypatch):
    stray = []
    monkeypatch.setattr("sys.unraisablehook", stray.append)
    assert durak("replay", "-", input=f"// a note\n{TEXT}").exit_code == 2
    gc.collect()
    assert stray == []
