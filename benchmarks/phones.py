"""Do phones slow the referee, or miss anything? One round is ruled with no server, and with twelve phones."""

import json
import multiprocessing
import socket
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPResponse
from multiprocessing.connection import Connection
from urllib.parse import urlsplit

from companion.gestures import Gesture
from companion.rules.header import make_header
from companion.sim.scene import simulate
from companion.sim.setting import Mess, Staging
from companion.umpire.loop import Loop
from companion.umpire.umpire import Umpire
from companion.web.site import Site

PHONES = 12  # the first of them stalls
REPEATS = 7
MOVE_GAP_S = 0.07  # about ten times as fast as the fastest table, and each move is still its own push
HEADER = make_header("kazhuta", 4)
_LAST_VIEW = b'"muted":true'

Heard = tuple[int, set[int]]  # how many views a phone was given, and the events in them


def open_feed(link: str, *, stalled: bool) -> HTTPResponse:
    address = urlsplit(link)
    line = HTTPConnection(address.netloc, timeout=120)
    line.sock = socket.socket()
    if stalled:
        line.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    line.sock.connect((address.hostname, address.port))
    line.request("GET", address.path)
    with line.getresponse() as paired:
        cookie = paired.headers["set-cookie"].partition(";")[0]
        paired.read()
    line.request("GET", "/api/feed", headers={"cookie": cookie})
    return line.getresponse()


def views_until_the_last(feed: HTTPResponse, link: str) -> list[bytes]:
    """Like the page, it connects again if the box has dropped it."""
    views = []
    with feed, suppress(OSError, HTTPException):
        for text in feed:
            if text.startswith(b"data: {") and text.endswith(b"\n"):
                views.append(text.removeprefix(b"data: "))
                if _LAST_VIEW in text:
                    return views
    return views + views_until_the_last(open_feed(link, stalled=False), link)


def hold_phones(box: Connection) -> None:
    """In a process of their own, since real phones do not share the box's interpreter."""
    while link := box.recv():
        stalled, *feeds = (open_feed(link, stalled=not phone) for phone in range(PHONES))
        with ThreadPoolExecutor(PHONES) as pool:
            reading = pool.map(partial(views_until_the_last, link=link), feeds)
            box.send("ready")
            heard = list(reading)
        heard.insert(0, views_until_the_last(stalled, link))
        events = [{e["id"] for view in views for e in json.loads(view)["match"]["events"]} for views in heard]
        box.send(list(zip(map(len, heard), events, strict=True)))


def rule(gesture: Gesture, umpire: Umpire) -> None:
    umpire.see(gesture)
    umpire.tick(gesture.time)


def play(gestures: list[Gesture], phones: Connection | None) -> tuple[list[float], set[int], list[Heard]]:
    """Each ruling's wait in seconds, from a gesture being handed over until the new view is out."""
    loop, waits = Loop(Umpire()), []
    loop.umpire.start(HEADER)
    loop.step()
    thread = threading.Thread(target=loop.run)
    with ExitStack() as stack:
        link = stack.enter_context(Site(loop, host="127.0.0.1")).invite()[0] if phones else None
        thread.start()
        stack.callback(thread.join)
        stack.callback(loop.stop)
        if phones:
            phones.send(link)
            phones.recv()
        for gesture in gestures:
            before, began = loop.view, time.perf_counter()
            loop.submit(partial(rule, gesture)).result()
            if loop.view is not before:
                waits.append(time.perf_counter() - began)
                time.sleep(MOVE_GAP_S)
        loop.submit(lambda umpire: umpire.set_muted(True)).result()
        assert loop.view.match
        return waits, {event.id for event in loop.view.match.events}, phones.recv() if phones else []


def main() -> None:
    gestures = simulate(HEADER, Staging(seed=1, mess=Mess.NONE)).gestures()
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=hold_phones, args=(theirs,), daemon=True)
    process.start()
    alone, watched = zip(*((play(gestures, None), play(gestures, ours)) for _ in range(REPEATS)), strict=True)
    ours.send(None)
    process.join()

    # Each ruling's median over the repeats leaves out the moments when the computer was busy elsewhere.
    without, among = (
        1000 * statistics.mean(map(statistics.median, zip(*(waits for waits, _, _ in runs), strict=True)))
        for runs in (alone, watched)
    )
    print(
        f"a ruling: {without:.2f} ms with no server, {among:.2f} ms with phones: ratio {among / without:.2f}"
    )
    lost = sum(len(events - seen) for _, events, heard in watched for _, seen in heard)
    print(f"events lost: {lost} of {sum(len(events) * PHONES for _, events, _ in watched)}")
    stalled, *others = (
        statistics.median(heard[phone][0] for _, _, heard in watched) for phone in range(PHONES)
    )
    print(
        f"views given: {stalled:.0f} to the stalled phone, {statistics.median(others):.0f} to each other one"
    )


if __name__ == "__main__":
    main()
