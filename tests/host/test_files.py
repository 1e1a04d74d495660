"""Policy files, settings files and logs, as editors and crashes leave them."""

import contextlib
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inchbot.policy_file import from_document, read_policy_file, to_document, write_policy_file
from inchbot.runlog import read_log
from inchbot.settings_file import read_settings_file
from inchbot_protocol.errors import InchbotError
from inchbot_protocol.policy import read_policy
from support import SAMPLES, packed, random_policy

shares_its_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


def replace_somewhere(document, route, value):
    if not route or not isinstance(document, dict | list) or not document:
        return value
    keys = list(document) if isinstance(document, dict) else range(len(document))
    key = keys[route[0] % len(keys)]
    document[key] = replace_somewhere(document[key], route[1:], value)
    return document


routes = st.lists(st.integers(0, 99), min_size=1, max_size=4)


@pytest.mark.parametrize("size", [(2, 2), (3, 7), (16, 16)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_comes_back_exactly(size, encoding):
    policy, path = random_policy(1, *size), Path("policy.json")
    write_policy_file(policy, path)
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert packed(read_policy_file(path)) == packed(policy)


@given(routes, anything)
def test_an_edited_policy_is_valid_or_refused(route, value):
    document = replace_somewhere(to_document(random_policy(1, 2, 3)), route, value)
    with contextlib.suppress(InchbotError):
        policy = from_document(document)
        assert packed(read_policy(io.BytesIO(packed(policy)))) == packed(policy)


@given(st.integers(0, 400), st.binary(max_size=8), st.integers(0, 400))
def test_a_damaged_binary_policy_is_valid_or_refused(at, patch, length):
    data = bytearray(packed(random_policy(1, 2, 3)))
    data[at : at + len(patch)] = patch
    with contextlib.suppress(InchbotError):
        assert len(read_policy(io.BytesIO(data[: length * 2])).gait()) >= 2


@shares_its_folder
@given(routes, anything)
def test_edited_settings_are_valid_or_refused(route, value):
    document = json.loads((SAMPLES / "settings-1.json").read_text(encoding="utf-8"))
    Path("settings.json").write_text(json.dumps(replace_somewhere(document, [2, *route], value)))
    with contextlib.suppress(InchbotError):
        assert {type(v) for v in read_settings_file(Path("settings.json")).changes.values()} <= {
            int,
            str,
            type(None),
        }


@shares_its_folder
@given(routes, anything)
def test_an_edited_log_is_valid_or_refused_by_line(route, value):
    lines = [json.loads(line) for line in (SAMPLES / "run-1.jsonl").read_text().splitlines()]
    Path("run.jsonl").write_text("\n".join(map(json.dumps, replace_somewhere(lines, route, value))))
    try:
        steps = read_log(Path("run.jsonl")).of_type("step")
    except InchbotError as error:
        assert "line" in str(error).lower()
    else:
        assert all(abs(step["reward_mm"]) < 1e13 for step in steps)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_survives_a_windows_editor(encoding):
    text = (SAMPLES / "run-1.jsonl").read_text()
    Path("run.jsonl").write_text(text + "\n\n", encoding=encoding, newline="\r\n")
    assert read_log(Path("run.jsonl")).records == read_log(SAMPLES / "run-1.jsonl").records


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"reward_mm": "far"}, "reward_mm"),
        ({"reward_mm": float("nan")}, "reward_mm"),
        ({"t_ms": None}, "t_ms"),
        ({"gx": 3}, "no move on a 3x2 grid"),
        ({"action": "jump"}, "no move on a 3x2 grid"),
    ],
)
def test_a_wrong_value_in_a_log_is_named_with_its_line(change, cause):
    header, step, *_ = (SAMPLES / "run-1.jsonl").read_text().splitlines()
    Path("run.jsonl").write_text(f"{header}\n{json.dumps(json.loads(step) | change)}\n")
    with pytest.raises(InchbotError, match=f"line 2.*{cause}.*Mend or delete"):
        read_log(Path("run.jsonl"))


def test_a_log_opens_as_a_data_frame_saves_it():
    header, step, *_ = (SAMPLES / "run-1.jsonl").read_text().splitlines()
    clean = json.loads(step)
    saved = clean | {"step": 1.0, "pushed": 0, "by": None, "x_mm": None}
    Path("run.jsonl").write_text(f"{header}\n{json.dumps(saved)}\n")
    (record,) = read_log(Path("run.jsonl")).records
    assert record == clean | {"pushed": False, "x_mm": clean["reward_mm"]}


def test_a_log_keeps_unknown_keys_and_skips_unknown_records():
    header, step, *_ = (SAMPLES / "run-1.jsonl").read_text().splitlines()
    noted = json.loads(step) | {"note": "mine"}
    Path("run.jsonl").write_text("\n".join([header, '{"type": "weather"}', json.dumps(noted)]))
    assert read_log(Path("run.jsonl")).records == [noted]


def test_a_log_opens_wherever_a_crash_cut_it():
    data = (SAMPLES / "run-1.jsonl").read_bytes()
    whole = read_log(SAMPLES / "run-1.jsonl").records
    for length in range(data.index(b"\n"), len(data), 37):
        Path("run.jsonl").write_bytes(data[:length] + bytes(50))
        if length > data.index(b"\n"):
            cut = read_log(Path("run.jsonl")).records
            assert cut == whole[: len(cut)] and len(cut) >= data[:length].count(b"\n") - 1


def test_oversized_files_are_refused_unread():
    with Path("big").open("wb") as file:
        file.truncate(600_000_000)
    for read, limit in ((read_log, "500 MB"), (read_policy_file, "2 MB")):
        with pytest.raises(InchbotError, match=limit):
            read(Path("big"))
