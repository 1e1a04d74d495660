import pytest
from hypothesis import given
from hypothesis import strategies as st

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.grid import Grid
from inchbot_sim.tables import MAX_BYTES, RewardTable, parse_table, read_table, write_table
from support import ROOT

CLEAN = """gx,gy,action,reward,sd
0,0,right,-1.5,0.25
0,0,up,0,0
1,0,left,2.25,0.5
1,0,up,0,0
0,1,right,0,0
0,1,down,0,0
1,1,left,0,0
1,1,down,0.125,0
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN.encode(),
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "german": ("Belohnung für reward;;;;\n;;;;\n" + GERMAN + ";;;;\n").encode("cp1252"),
    "swedish": GERMAN.replace("-", "−").encode(),
    "arabic": GERMAN.translate(str.maketrans("0125,", "٠١٢٥\u066b")).encode(),
    "separator line": ("sep=;\n" + GERMAN).encode(),
    "tabs": GERMAN.replace(";", "\t").encode(),
    "quoted commas": CLEAN.replace("-1.5", '"-1,5"').encode(),
    "accounting": CLEAN.replace("-1.5", "(1.5)").encode(),
    "typed": CLEAN.upper().replace(",", ", ").replace("REWARD", "Reward (mm)").encode(),
    "margins": "".join(f",{line},\n\n" for line in CLEAN.splitlines()).encode(),
    "notes": CLEAN.replace("sd", "sd,note").replace("0.25", "0.25,slips").encode(),
    "blank sd": CLEAN.replace(",0\n", ",\n").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(form, tmp_path):
    (tmp_path / "t.csv").write_bytes(SAVED_AS[form])
    table = read_table("t.csv")
    assert str(table.grid) == "2x2"
    assert table.reward == [-1.5, 0, 0, 0, 0, 2.25, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.125]
    assert table.sd == [0.25, 0, 0, 0, 0, 0.5] + [0] * 10


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,0,up,0,0\n", "", "row for 1,0,up is missing"),
        ("1,0,up", "0,0,up", "Row 5: 0,0,up repeats row 3"),
        ("1,0,up", "1,0,right", "Row 5: 1,0,right leaves the 2x2 grid"),
        ("1,0,up", "7,0,up", r"missing.*gx 7 \(row 5\)"),
        ("1,0,up", "16,0,up", "Row 5: gx is '16'"),
        ("1,0,up", "0.5,0,up", "Row 5: gx is '0.5'. Give a whole number"),
        ("1,0,up", "1,0,hoch", "Row 5: action is 'hoch'"),
        ("2.25", "1000.5", "Row 4: reward is '1000.5'"),
        ("2.25", "NaN", "Row 4: reward is 'nan'"),
        ("2.25", "1e999", "Row 4: reward is '1e999'"),
        ("2.25", "1_0", "Row 4: reward is '1_0'"),
        ("2.25", "", "Row 4: reward is empty"),
        ("2.25", "2,25", "Row 4 has a value under no heading"),
        ("2.25", "9" * 200_000, "Row 4 is not CSV"),
        (",sd", ",", "Row 2 has a value under no heading"),
        (",sd", ",reward", "Row 1: two columns are called reward"),
        ("0.5", "-0.5", "Row 4: sd is '-0.5'"),
        ("reward", "reward (cm)", "No row has the headings"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_row(old, new, message):
    with pytest.raises(InchbotError, match=message):
        parse_table(CLEAN.replace(old, new))


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN + "\n" * MAX_BYTES)
    with pytest.raises(InchbotError, match="over 1 MB"):
        read_table("t.csv")


def test_a_written_table_reads_back_exactly():
    grid = Grid(16, 3)
    rewards = [(slot - 90) / 7e3 * (target >= 0) for slot, target in enumerate(grid.target)]
    write_table(RewardTable(grid, rewards, [abs(mm) for mm in rewards]), "t.csv")
    table = read_table("t.csv")
    assert (str(table.grid), table.reward) == ("16x3", rewards)
    assert table.sd == [abs(mm) for mm in rewards]


def test_the_textbook_world_has_no_noise():
    assert not any(read_table(ROOT / "worlds/textbook-3x3.csv").sd)


PIECES = st.sampled_from([*',;\t"\r\n\0#.-e9()²', "nan", "reward", ""]) | st.text(max_size=3)


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 3), PIECES), max_size=4))
def test_damage_gives_a_sound_table_or_a_message(edits):
    text = CLEAN
    for at, length, piece in edits:
        text = text[:at] + piece + text[at + length :]
    try:
        table = parse_table(text)
    except InchbotError as error:
        assert "row" in str(error).lower()
    else:
        assert all(abs(mm) <= 1000 for mm in table.reward)
        assert all(0 <= mm <= 1000 for mm in table.sd)
