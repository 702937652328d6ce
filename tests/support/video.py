"""What a video file shows."""

import itertools

import av

COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255), "yellow": (255, 255, 0)}
# Plays /film.webm to its end. Gives its length, and the colour at the foot of its last frame.
PLAY = """new Promise((done, fail) => {
  const video = document.querySelector('video'), pixels = new OffscreenCanvas(9, 9).getContext('2d');
  video.onerror = () => fail(video.error.message);
  video.onended = () => { pixels.drawImage(video, 0, 0, 9, 9); done([video.duration, ...pixels.getImageData(4, 8, 1, 1).data]) };
  video.src = '/film.webm'; video.playbackRate = 4; video.play().catch(fail);
})"""


def pictures_of(path):
    with av.open(str(path)) as container:
        assert "webm" in container.format.name
        return [frame.to_image() for frame in container.decode(video=0)]


def is_near(pixel, colour):
    return all(abs(one - other) < 40 for one, other in zip(pixel, colour, strict=True))


def backgrounds(path):
    """Those of `COLOURS` that the bottom of the video shows in turn."""
    corners = [picture.getpixel((picture.width // 2, picture.height - 40)) for picture in pictures_of(path)]
    names = [name for pixel in corners for name, colour in COLOURS.items() if is_near(pixel, colour)]
    return [name for name, _ in itertools.groupby(names)]
