"""Compares a snapshot with the words that OCR finds in the browser's own picture of the viewport."""

import csv
import io
import json
import os
import re
import subprocess
from collections import Counter

from PIL import Image, ImageChops, ImageFilter

# Tesseract is made for print, whose letters are this much larger than a screen's.
SCALE = 3
# Below this it mostly reports icons, and letters that it misread.
LEAST_CONFIDENCE = 90


def words_of(text):
    """Single characters are left out, as icons pass for them."""
    return re.findall(r"[^\W_]{2,}", text.casefold())


def as_print(png):
    """Dark on white whatever the colours: each pixel's difference from the median around it, enlarged."""
    picture = Image.open(io.BytesIO(png)).convert("L")
    small = picture.resize((picture.width // 3, picture.height // 3), Image.Resampling.NEAREST)
    background = small.filter(ImageFilter.MedianFilter(11)).resize(picture.size, Image.Resampling.NEAREST)
    ink = ImageChops.difference(picture, background).point(lambda level: 255 - min(255, level * 3 // 2))
    return ink.resize((ink.width * SCALE, ink.height * SCALE), Image.Resampling.LANCZOS)


def drawn_words(png):
    as_print(png).save(enlarged := io.BytesIO(), "PPM")
    # Mode 11 finds scattered text.
    command = ["tesseract", "stdin", "stdout", "--psm", "11", "--dpi", "288", "tsv"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    table = subprocess.run(command, input=enlarged.getvalue(), env=environment, capture_output=True, check=True).stdout
    rows = csv.DictReader(io.StringIO(table.decode()), delimiter="\t", quoting=csv.QUOTE_NONE)
    return Counter(word for row in rows if float(row["conf"]) >= LEAST_CONFIDENCE for word in words_of(row["text"]))


def snapshot_words(snapshot):
    """Those of the page's texts, names and values; not of the tab's title, roles, states, link targets or hints."""
    strings = re.findall(r'(\w+=)?("(?:[^"\\]|\\.)*")', snapshot.partition("\n")[2])
    texts = (json.loads(string) for key, string in strings if key not in ("href=", "hint=", "cursor="))
    return Counter(word for text in texts for word in words_of(text))
