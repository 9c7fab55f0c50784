"""What the screen shows, and when."""

from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image

SHRINK = 2  # smaller frames leave the cores to the page


@contextmanager
def filming(page, box):
    """Yield a list that ends up with (seconds since the epoch, grey pixels inside `box`)."""
    session, events, frames = page.context.new_cdp_session(page), [], []

    def receive(event):
        events.append(event)
        session.send("Page.screencastFrameAck", {"sessionId": event["sessionId"]})

    session.on("Page.screencastFrame", receive)
    width = page.viewport_size["width"] // SHRINK
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 70, "maxWidth": width})
    page.wait_for_timeout(300)
    yield frames
    session.send("Page.stopScreencast")
    page.wait_for_timeout(100)
    session.detach()
    corners = (box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"])
    for event in sorted(events, key=lambda event: event["metadata"]["timestamp"]):
        image = Image.open(BytesIO(b64decode(event["data"]))).convert("L")
        pixels = np.asarray(image.crop([edge // SHRINK for edge in corners]), dtype=np.int16)
        frames.append((event["metadata"]["timestamp"], pixels))


def change_times(frames):
    return [time for (_, old), (time, new) in pairwise(frames) if np.abs(new - old).max() > 20]


def blank_frames(frames):
    """How many frames have lost over half of the picture's ink: flicker."""
    ink = np.array([np.sum(pixels < 200) for _, pixels in frames])
    return int(np.sum(ink < ink[0] / 2))
