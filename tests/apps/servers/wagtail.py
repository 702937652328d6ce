import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from tests.apps.servers.server import PASSWORD, USER, Server, cached, installed

SITES = Path(__file__).parents[1] / "sites"
HOME_PAGE = 2


class Wagtail(Server):
    def start(self):
        django, self._database = installed("python/bin/django-admin"), self.folder / "wagtail.db"
        (self.folder / "news_migrations").mkdir()
        (self.folder / "news_migrations/__init__.py").touch()
        self.env |= {"PYTHONPATH": f"{SITES}:{self.folder}", "DJANGO_SETTINGS_MODULE": "news.settings"}

        def migrate(path):
            self.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
            self.run(django, "makemigrations", "news")
            self.run(django, "migrate")
            self.run(django, "createsuperuser", "--noinput", f"--username={USER}", f"--email={USER}@example.test")
            shutil.copyfile(self._database, path)

        sources = [*sorted(SITES.glob("news/*.py")), installed("python.installed")]
        shutil.copyfile(cached("wagtail-database", sources, migrate), self._database)
        address = f"127.0.0.1:{self.port}"
        self.serve(django, "runserver", address, "--noreload", ready_path="/admin/login/")
        self._post("/admin/login/", username=USER, password=PASSWORD)

    def _post(self, path, **fields):
        answer = self.http.post(path, data=fields | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})
        assert answer.is_redirect, answer.text

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self._database, timeout=30)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(sql, parameters)]

    def new_article(self, title, parent=HOME_PAGE, intro="", headings=()):
        """Publishes one, and returns its id."""
        slug = uuid4().hex[:8]
        text = {"key": "first", "type": "unstyled", "text": intro, "depth": 0}
        content = {"blocks": [text | {"inlineStyleRanges": [], "entityRanges": []}], "entityMap": {}}
        fields = {"title": title, "slug": slug, "intro": json.dumps(content), "body-count": len(headings)}
        fields |= {f"comments-{name}_FORMS": 0 for name in ("TOTAL", "INITIAL")} | {"action-publish": "yes"}
        for index, heading in enumerate(headings):
            block = {"type": "heading", "value": heading, "order": index, "deleted": ""}
            fields |= {f"body-{index}-{name}": value for name, value in block.items()}
        self._post(f"/admin/pages/add/news/article/{parent}/", **fields)
        return self.query("select id from wagtailcore_page where slug = ?", slug)[0]["id"]

    def children(self, parent):
        """The articles below a page, in order, as they are published. Rich text is without its blocks' random keys."""
        articles = self.query(
            "select page.*, article.* from wagtailcore_page parent, wagtailcore_page page"
            " join news_article article on page_ptr_id = page.id"
            " where parent.id = ? and page.path like parent.path || '____' order by page.path",
            parent,
        )
        for article in articles:
            article["intro"] = _without_keys(article["intro"])
            article["body"] = [(block["type"], _without_keys(block["value"])) for block in json.loads(article["body"])]
        return articles

    def published(self, parent, *columns):
        return [tuple(article[column] for column in columns) for article in self.children(parent) if article["live"]]

    def document(self, title):
        """Its text and its tags."""
        rows = self.query(
            "select document.file, tag.name from wagtaildocs_document document"
            " join taggit_taggeditem on object_id = document.id join taggit_tag tag on tag.id = tag_id"
            " where title = ? order by tag.name",
            title,
        )
        return (self.folder / "media" / rows[0]["file"]).read_text(), [row["name"] for row in rows]


def _without_keys(value):
    return re.sub(r' data-block-key="\w+"', "", value) if isinstance(value, str) else value
