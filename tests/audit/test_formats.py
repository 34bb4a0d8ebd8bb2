"""The documented formats, and records as people save them."""

import json
import re
from itertools import islice, permutations
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from durak.model.cards import ordered_deck
from durak.model.chance import SeedChain, random_bytes, shuffle
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.chain import GENESIS, canonical, link
from durak_api.audit.format.signing import Signer
from tests.support.cli import durak
from tests.support.records import record

RECORD = record(names=["Зоя", "😀"])
TEXT = json.dumps(RECORD, ensure_ascii=False)
INDENTED = json.dumps(RECORD, ensure_ascii=False, indent=4, sort_keys=True)


def test_the_documented_vectors_are_what_the_engine_computes():
    page = (Path(__file__).parents[2] / "docs/audit.md").read_text(encoding="utf-8")
    v = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    chain = SeedChain(bytes.fromhex(v["secret"]))

    def source(label):
        return random_bytes(chain.seed(1), label, v["game"], v["entropy"])

    assert (chain.seed(1).hex(), chain.seed(2).hex()) == (v["seed_1"], v["seed_2"])
    assert chain.commitment == v["commitment"]
    assert bytes(islice(source("durak/1/deck"), 32)).hex() == v["deck_block_0"]
    assert " ".join(shuffle(ordered_deck(36), source("durak/1/deck"))) == v["deck_36"]
    assert " ".join(shuffle(ordered_deck(36), source("durak/1/cut/1"))[:2]) == v["cut_1"]
    assert (canonical(v["event"]).decode(), link(GENESIS, v["event"])) == (
        v["canonical"],
        v["hash"],
    )
    assert Signer.parse(v["private_key"]).receipt(v["game"], 1, v["hash"]) == v["receipt"]


@given(st.text(), st.integers(-(2**53) + 1, 2**53 - 1))
def test_the_canonical_form_is_rfc_8785(text, number):
    awkward = "".join(map(chr, range(0x100))) + "\u2028\U0001f600"
    value = [*RECORD["events"][:8], {"b": text, "a": number, "B": awkward, "_": [None, True]}]
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        INDENTED,
        "\r\n" + INDENTED.replace("\n", "\r\n") + "\r\n",
        TEXT.replace('"seat": 1,', '"seat": 1.0,'),
    ],
    ids=["one line", "indented and reordered", "crlf", "1.0 for 1"],
)
def test_a_record_verifies_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "game.json").write_bytes(text.encode(encoding))
    assert verify(tmp_path / "game.json") == verify(RECORD)


def test_an_indented_record_with_its_first_key_on_the_first_line_is_not_json_lines():
    text = TEXT.replace("}, {", "}\n, {")
    assert verify(text.encode()) == verify(RECORD)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT[:5000].encode(), "truncated"),
        (INDENTED[:-1].encode(), "truncated"),
        (TEXT[: TEXT.index("}, {") + 1].encode(), "truncated"),
        (TEXT.encode("utf-16")[:-1], "cut off"),
        (b"", "empty"),
        (TEXT.replace('"game": ', '"game": 1, "game": ', 1).encode(), "'game' appears twice"),
        (TEXT.replace("record/1", "record/4").encode(), "newer"),
        (b"[" * 100_000, "nested more than 32"),
        (b'{"hello": 1}', "not a Durak record"),
        (b"[1]", "not a Durak record"),
        (b"SQLite format 3\x00\x10\x00\xff\xfe", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_one_clear_line_and_exit_code_2(tmp_path, content, cause):
    (tmp_path / "game.json").write_bytes(content)
    for command in ("verify", "replay"):
        result = durak(command, tmp_path / "game.json")
        assert (result.exit_code, result.output.count("\n")) == (2, 1)
        assert cause in result.output


@pytest.mark.parametrize("text", [TEXT, INDENTED], ids=["one line", "indented"])
@pytest.mark.parametrize("old", ["Зоя", "durak-record/1"], ids=["in an event", "beside them"])
def test_one_value_past_the_size_limit_is_refused(text, old):
    with pytest.raises(UnreadableRecord, match="more than 4 Mi characters"):
        verify(text.replace(old, "x" * (4 * 2**20 + 1)).encode())


def test_many_small_fields_cannot_add_up_past_the_size_limit():
    fields = {str(number): "x" * 2**20 for number in range(4)}
    with pytest.raises(UnreadableRecord, match="more than 4 Mi characters"):
        verify(json.dumps(RECORD | fields).encode())


def test_the_records_own_fields_may_come_in_any_order():
    for order in permutations(RECORD):
        assert verify(json.dumps({name: RECORD[name] for name in order}).encode()) == verify(RECORD)
