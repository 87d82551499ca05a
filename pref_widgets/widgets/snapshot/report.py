"""A widget's snapshots as one HTML file, which needs no network and no Python."""

from collections.abc import Sequence
from datetime import date
from html import escape
from typing import NamedTuple

from pref_widgets import __version__
from pref_widgets.widgets import runtime
from pref_widgets.widgets.snapshot.markup import (
    Html,
    Snapshot,
    caption,
    frame,
    paragraph,
    stylesheet,
    tag,
)

# The page may load nothing. Vega compiles its expressions with `Function`.
POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'"


class Report(NamedTuple):
    """`opening` names the report and says what to know first. `method` is a list of paragraphs."""

    opening: Snapshot
    views: Sequence[Snapshot]
    method: Sequence[str]
    code: str

    def html(self) -> str:
        title, subtitle, _ = self.opening
        sections = [
            *self.views,
            Snapshot("Method", "", [paragraph(words) for words in self.method]),
            Snapshot("Code", "", [tag("pre", self.code)]),
        ]
        header = tag("header", Html(tag("h1", title) + caption(subtitle) + self.opening.body))
        body = "".join(_section(section) for section in sections if section.body)
        return (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(title)}</title>\n"
            f"<style>{stylesheet('snapshot')} {stylesheet('report')}</style>\n</head>\n<body>\n"
            f"{frame(Html(f'{header}<main>{body}</main>{_footer()}'))}\n"
            f"{runtime.page_script()}\n</body>\n</html>\n"
        )


def _section(view: Snapshot) -> Html:
    title = Html(f"{tag('span', view.title)} {tag('small', view.subtitle)}")
    return tag("section", Html(tag("h2", title) + view.body))


def _footer() -> Html:
    made = caption(f"Made with pref_widgets {__version__} on {date.today()}.")
    notices = tag("summary", "Third-party notices") + tag("pre", runtime.notices())
    return tag("footer", Html(made + tag("details", Html(notices))))
