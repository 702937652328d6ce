from django.db import models
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.models import Page

BLOCKS = [
    ("heading", blocks.CharBlock()),
    ("paragraph", blocks.RichTextBlock()),
    ("related", blocks.PageChooserBlock()),
]


class Article(Page):
    date = models.DateField(null=True, blank=True)
    intro = RichTextField(blank=True)
    body = StreamField(BLOCKS, blank=True)

    content_panels = (*Page.content_panels, "date", "intro", "body")
    # The site has no templates of its own.
    preview_modes = ()
