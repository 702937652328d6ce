import base64
import hashlib
import json
import re

import pytest

from bridge.extension.build import extension_files, store_files
from bridge.results.notices import is_warning, notice_line
from bridge.shared.families import EXTENSION_IDS, FAMILIES
from bridge.shared.javascript import parser
from tests.support.home import ROOT

RUNS_TEXT = re.compile(rb"\beval\(|\bFunction\(|text/javascript")


def running_text(files):
    return [name for name, data in files.items() if name.endswith(".js") and RUNS_TEXT.search(data)]


@pytest.mark.parametrize("build", FAMILIES)
def test_only_the_paired_build_has_a_token_and_code_that_runs_text(home, build):
    paired, store = extension_files(build, home.settings), store_files(build)
    assert json.loads(store["pairing.json"])["token"] == ""
    assert running_text(paired) and not running_text(store)
    assert not parser().parse(store["content.js"]).root_node.has_error
    assert store.keys() == paired.keys() and not [name for name in store if ".store." in name]
    permissions = [set(json.loads(files["manifest.json"])["permissions"]) for files in (paired, store)]
    assert permissions[0] | {"nativeMessaging"} == permissions[1] != permissions[0]


def test_the_listed_ids_are_those_of_the_builds():
    chrome, firefox = (json.loads(store_files(family)["manifest.json"]) for family in FAMILIES)
    digest = hashlib.sha256(base64.b64decode(chrome["key"])).hexdigest()[:32]
    assert EXTENSION_IDS["chrome"] == digest.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))
    gecko = firefox["browser_specific_settings"]["gecko"]
    assert EXTENSION_IDS["firefox"] == gecko["id"]
    assert {"websiteContent", "authenticationInfo"} <= set(gecko["data_collection_permissions"]["required"])


def test_each_permission_and_each_kind_of_data_is_explained_for_the_stores():
    text = (ROOT / "docs/publishing.md").read_text(encoding="utf-8")
    chrome, firefox = (json.loads(store_files(family)["manifest.json"]) for family in FAMILIES)
    table = text.partition("## Purpose and permissions")[2].partition("\n## ")[0]
    explained = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    assert set(explained) == {*chrome["permissions"], *firefox["permissions"]} - {"<all_urls>"}
    declared = re.findall(r"`(\w+)`", text.partition("## Data collection")[2].partition("\n## ")[0])
    assert declared == firefox["browser_specific_settings"]["gecko"]["data_collection_permissions"]["required"]


def test_a_notice_that_only_a_newer_extension_knows_is_shown_as_it_came():
    notice = {"kind": "installPrompt", "app": "Mail"}
    assert json.loads(notice_line(notice)) == notice and is_warning(notice)
