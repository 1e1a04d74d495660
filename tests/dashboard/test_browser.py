"""The page in real Chromium, used as a lecturer would."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dashboard.support import CHROMIUM, Cable, Dashboard, chromium, logs, posted, until
from inchbot.client import connect
from inchbot.runlog import read_log
from inchbot_protocol.grid import UP
from inchbot_sim.tables import read_table
from support import TEXTBOOK, records

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)></h1>=1+1"
OVERFLOW = """() => [...document.querySelectorAll("html, aside, .card")].filter(
    (e) => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1
).map((e) => e.id || e.tagName)"""
GAIT_PIXELS = """(canvas) => new Uint32Array(
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer
).filter((pixel) => pixel === 0xff3dbeff).length"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    opened, errors = browser.new_page(viewport={"width": 1366, "height": 768}), []
    opened.on("pageerror", lambda error: errors.append(error))
    opened.on("dialog", lambda dialog: errors.append(dialog.message))
    yield opened
    opened.close()
    assert not errors


@pytest.fixture
def show(page):
    with ExitStack() as stack:

        def start(*arguments, **options):
            dashboard = stack.enter_context(closing(Dashboard(*arguments, **options)))
            page.goto(dashboard.url)
            expect(page.locator("#name")).not_to_be_empty()
            return dashboard

        yield start


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def reaches(page, selector, least):
    until(lambda: float(page.inner_text(selector).replace("−", "-")) >= least)


def test_learning_a_defect_and_a_reset(page, show):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    dashboard = show()
    rig = dashboard.robot.link.port.virtual.rig
    expect(page.locator("#simulated")).to_be_visible()
    assert rig.pulses_us == [0, 0] and not logs()
    assert page.locator("#grid").evaluate(GAIT_PIXELS) == 0

    page.get_by_label("Leash").uncheck()
    page.get_by_label("Speed").first.select_option("20")
    press(page, "Learn")
    reaches(page, "#distance", 150)
    assert page.locator("#grid").evaluate(GAIT_PIXELS) > 1000
    page.get_by_label("Defect").select_option("bent-link")
    page.get_by_label("Surface").select_option("carpet")
    until(lambda: rig.body.build.gy_bend_deg and rig.body.surface.name == "carpet")
    page.get_by_label("Defect").select_option("no-magnet")
    says(page, "#notice", "sees no magnet")
    says(page, "#status", "stopped")
    (log,) = logs()
    assert [r["change"] for r in records(log, "world")] == ["bent-link", "carpet", "no-magnet"]
    expect(page.locator("#steps")).to_have_text(str(len(records(log, "step"))))

    press(page, "Reset")
    says(page, "#notice", "Undo brings it back")
    says(page, "#move", "No update yet")
    assert all(url.startswith(dashboard.url) for url in requests)  # so it works offline


def test_teaching_from_the_keyboard(page, show):
    show(f"sim://?table={TEXTBOOK}")
    page.keyboard.press("ArrowRight")  # a stopped robot ignores it
    page.get_by_label("Learner").select_option("q")
    page.get_by_label("α").fill("0.5")
    page.keyboard.press("Enter")
    press(page, "Up")
    says(page, "#move", "Driven by hand: up from (1, 1), r = 0.00 mm")
    page.keyboard.press("+")
    page.keyboard.press("ArrowDown")
    says(page, "#move", "r = 0.00 + 10.00 by hand = 10.00 mm")
    says(page, "#numbers", "5.00 ← 0.00 + 0.5·[10.00 + 0.9·0.00 − 0.00]")
    page.keyboard.press("-")
    page.keyboard.press("ArrowUp")
    says(page, "#numbers", "−2.75 ← 0.00 + 0.5·[−10.00 + 0.9·5.00 − 0.00]")
    page.keyboard.press("ArrowUp")
    says(page, "#notice", "would leave the grid")

    page.focus("#grid")
    for key in ("ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    says(page, "#readout", "(1, 1) → 0.00 ← 0.00 ↑ −2.75 ↓ 0.00 2 visits")
    page.keyboard.press("Tab")
    page.keyboard.press("n")
    says(page, "#move", "Step 4")
    page.keyboard.press("Escape")
    says(page, "#status", "stopped")
    assert [step.get("feedback_mm") for step in records(logs()[0], "step")] == [None, 10, -10, None]


def test_editing_a_reward_table(page, show):
    dashboard = show(f"sim://?table={TEXTBOOK}")
    page.get_by_role("link", name="Reward table").click()
    press(page, "One sweep")
    says(page, "#sweeps", "1")
    says(page, "#cell", "(1, 1)")
    page.get_by_label("Discount γ", exact=True).fill("0.1")
    page.get_by_label("↑ up").fill("99")
    page.keyboard.press("Enter")
    says(page, "#backup-title", "changes nothing")
    says(page, "#readout", "V 100.000")  # 99 / (1 - γ²), going up and down for ever
    says(page, "#best-mm", "49.50")

    press(page, "Put the robot in it")
    press(page, "Save as CSV")
    says(page, "#notice", "Saved")
    saved = read_table(next(Path("runs").glob("*.csv")))
    assert saved.reward[saved.grid.slot(saved.grid.state(1, 1), UP)] == 99
    page.get_by_role("link", name="Live").click()
    press(page, "Up")
    says(page, "#move", "up from (1, 1), r = 99.0")
    assert posted(dashboard.outbox, "live.sim")["surface"] == "table"


def test_a_replay_needs_no_robot_and_a_name_stays_text(page, show, cli):
    with connect("sim://") as robot:
        robot.configure({"name": MARKUP})
    cli("learn", "--port", "sim://", "--steps", 60, "--learner", "q", "--log", "a<b>.jsonl")
    log = read_log(Path("a<b>.jsonl"))
    show(None, replay=log.path)
    assert page.inner_text("#name") == MARKUP and not page.locator("img").count()
    expect(page.locator("#simulated")).to_be_visible()
    expect(page.locator("#stop")).to_be_hidden()

    page.get_by_label("Time", exact=True).fill("40")
    step = log.of_type("step")[39]
    says(page, "#move", f"Step 40: {step['action']} from ({step['gx']}, {step['gy']})")
    says(page, "#grid-title", "recomputed")
    page.keyboard.press("ArrowLeft")
    says(page, "#move", "Step 39")
    page.locator("#pace").select_option("20")
    press(page, "Play")
    says(page, "#steps", "60")
    expect(page.locator("#play")).to_have_text("Play")

    show()
    assert page.inner_text("#name") == MARKUP and not page.locator("img").count()


def test_lost_connections_are_shown_and_recover(page, show, tmp_path):
    with closing(Cable(tmp_path / "flash")) as cable:
        dashboard = show(cable.port)
        expect(page.get_by_label("Defect")).to_be_hidden()
        press(page, "Learn")
        reaches(page, "#steps", 2)
        cable.plugged = False
        says(page, "#lost", "No connection to the robot")
        expect(page.locator("#go")).to_be_disabled()
        press(page, "Stop")
        says(page, "#notice", "as soon as it answers")
        assert cable.inside.mode == "learn"
        cable.plugged = True
        says(page, "#status", "stopped")
        (log,) = logs()
        steps = [step["step"] for step in records(log, "step")]
        assert steps == list(range(1, records(log, "end")[0]["step"] + 1))

        press(page, "Learn")
        says(page, "#status", "Learning")
        dashboard.close()
        assert cable.inside.mode == "idle" and records(logs()[1], "end")[0]["reason"] == "stopped"
        says(page, "#lost", "No connection to inchbot dashboard")
        with closing(Dashboard(cable.port, http_port=dashboard.http_port)):
            expect(page.locator("#lost")).to_be_hidden()
            press(page, "Step")
            says(page, "#move", "Step 1:")


def test_every_view_fits_a_laptop_and_a_projector(page, show):
    with connect("sim://") as robot:
        robot.configure({"nx": 16, "ny": 16, "name": "W" * 48})
    show()
    press(page, "Step")
    says(page, "#move", "Step 1")
    for view in ("Live", "Reward table", "Replay"):
        page.get_by_role("link", name=view).click()
        expect(page.get_by_role("link", name=view)).to_have_attribute("aria-current", "page")
        for width, height in ((1366, 768), (1366, 650), (1920, 1080), (1024, 768)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(OVERFLOW) == [], (view, width, height)
