"""A Markdown renderer for people who do not know Markdown: a line break stays, and an address becomes a link."""

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# An image would come from another host, which the content security policy forbids. It is left as a link.
_PARSER = MarkdownIt("gfm-like", {"html": False, "breaks": True}).disable("image")


def render_markdown(text: str) -> SafeString:
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.tag == "h1":  # the page has its own h1
            token.tag = "h2"
    return mark_safe(nh3.clean(_PARSER.renderer.render(tokens, _PARSER.options, {})))
