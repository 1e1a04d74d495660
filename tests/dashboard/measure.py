"""Shows whether the dashboard slows down or grows in memory through an hour of robot time.

Run it by hand after changing what is posted or how it is drawn, and compare its two samples:

    cd tests && python -m dashboard.measure [LEARNER]

It uses a 16x16 virtual robot and Chromium at 1920x1080, and reads the server's figures from
Linux's /proc. The hour passes at the highest speed; samples are taken in real time.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dashboard.support import chromium, until
from inchbot.client import connect

PORT = "sim://?flash=flash"
SAMPLE_SECONDS = 10
COUNT_DRAWS = """
    window.draws = 0;
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => (window.draws++, request(draw));
"""


def robot_minutes(page):
    return int(page.inner_text("#time").partition(":")[0])


def server_figures(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return {"server": seconds, "resident": int(fields[21]) * os.sysconf("SC_PAGE_SIZE")}


def sample(page, tools, pid):
    def read():
        tools.send("HeapProfiler.collectGarbage")
        metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
        return metrics | server_figures(pid) | {"draws": page.evaluate("draws")}

    first = read()
    time.sleep(SAMPLE_SECONDS)
    last = read()
    spent = {name: last[name] - first[name] for name in last}
    print(
        f"minute {robot_minutes(page):3}, step {page.inner_text('#steps'):>6}: "
        f"{spent['draws'] / spent['Timestamp']:.0f} frames/s, "
        f"{1000 * spent['TaskDuration'] / spent['draws']:.1f} ms CPU a frame, "
        f"page heap {last['JSHeapUsedSize'] / 1e6:.1f} MB, {last['Nodes']:.0f} nodes; "
        f"server {spent['server'] / spent['Timestamp']:.0%} CPU, {last['resident'] / 1e6:.0f} MB",
        flush=True,
    )


def timed(label, action, done):
    began = time.monotonic()
    action()
    until(done, 600)
    print(f"{label}: {time.monotonic() - began:.2f} s", flush=True)


def measure(page, pid):
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.uncheck("#leash")
    page.click("#go")
    sample(page, tools, pid)
    timed(
        "an hour at the highest speed",
        lambda: page.select_option("#speed", "100"),
        lambda: time.sleep(0.5) or robot_minutes(page) >= 60,
    )
    page.select_option("#speed", "1")
    sample(page, tools, pid)

    def shows(selector, text):
        return lambda: text in page.inner_text(selector)

    timed("stop", lambda: page.keyboard.press("Escape"), shows("#status", "stopped"))
    page.click("nav >> text=Replay")
    timed("open its log", lambda: page.select_option("#logs", index=0), shows("#status", "Replay"))
    timed("seek", lambda: page.fill("#position", "15000"), shows("#steps", "15000"))
    timed("Q at step 1000", lambda: page.fill("#position", "1000"), shows("#grid-title", "Q-val"))


def main(learner="fast"):
    with connect(PORT) as robot:
        robot.configure({"nx": 16, "ny": 16, "learner": learner})
    command = [sys.executable, "-m", "inchbot", "dashboard", "--port", PORT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, chromium() as web:
        try:
            page = web.new_page(viewport={"width": 1920, "height": 1080})
            page.add_init_script(COUNT_DRAWS)
            page.goto(server.stdout.readline().strip())
            measure(page, server.pid)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(*sys.argv[1:])
