"""Read a page's form and post it as a browser would."""

import re
from html.parser import HTMLParser


class _Form(HTMLParser):
    def __init__(self, action):
        super().__init__()
        self.action, self.inside, self.fields, self.open = action, False, {}, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.inside = attributes.get("action") == self.action
        elif (
            self.inside
            and tag == "input"
            and "name" in attributes
            and (attributes.get("type") != "checkbox" or "checked" in attributes)
        ):
            self.fields.setdefault(attributes["name"], []).append(attributes.get("value") or "")
        elif self.inside and tag in ("textarea", "select"):
            self.open = (tag, attributes["name"])
            self.fields[attributes["name"]] = [""] if tag == "textarea" else []
        elif self.inside and tag == "option" and ("selected" in attributes or not self.fields[self.open[1]]):
            self.fields[self.open[1]] = [attributes["value"] or ""]

    def handle_data(self, text):
        if self.open and self.open[0] == "textarea":
            # HTML drops a textarea's first line break, and a form sends the others as CR LF.
            self.fields[self.open[1]] = [re.sub(r"\r\n|\r|\n", "\r\n", text.removeprefix("\n"))]

    def handle_endtag(self, tag):
        self.inside &= tag != "form"
        self.open = None if tag in ("textarea", "select") else self.open


def form_fields(response, action):
    """Each field's values, for the form that posts to `action`."""
    form = _Form(action)
    form.feed(response.text)
    assert form.fields, response.text
    return form.fields


def submit(client, page, action, typed=None):
    return client.post(action, data=form_fields(page, action) | (typed or {}), follow_redirects=False)
