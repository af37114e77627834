"""What is demanded of every page. Faults are gathered, so that one visit reports them all."""

import csv
import io
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

from markdown_it import MarkdownIt

from tests.browser.marked_site import SCRIPT

AXE = Path(__file__).parents[1] / "vendor/axe-core/axe.min.js"
DESKTOP = {"width": 1000, "height": 700}
PHONE = {"width": 390, "height": 700}
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# The rules whose outcome depends on the theme or the width.
PHONE_RULES = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]

VIOLATIONS = """async runOnly => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...(runOnly && { runOnly }) });
  return violations.map(({ id, nodes }) => `${id}: ${nodes.length} like ${nodes[0].html.slice(0, 160)}`);
}"""
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"
SHOWN = """() => [document.title, document.body.textContent, ...[...document.querySelectorAll("input, textarea")]
  .map(field => field.value)].join(" ")"""
# A chart is drawn once it is near the window. The API page makes its <main> by script.
DRAWN = """() => {
  const waiting = document.querySelector(".chart:not(.drawn)");
  waiting?.scrollIntoView();
  return !waiting && document.querySelector("main") !== null;
}"""
HOVERED = """canvas => canvas.data.map((trace, curveNumber) => {
  Plotly.Fx.unhover(canvas);
  if (trace.hovertext?.length) Plotly.Fx.hover(canvas, [{ curveNumber, pointNumber: 0 }]);
  const shown = [...canvas.querySelectorAll("svg text")].map(text => text.outerHTML).join("");
  Plotly.Fx.unhover(canvas);
  return shown;
}).join("")"""


class Inspection:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.faults, self.paths, self.in_charts = [], set(), ""
        self._saved_kinds = set()
        page.add_init_script(path=AXE)
        page.on("request", self._note_request)
        page.on("dialog", lambda dialog: (self._fault("a user's script ran"), dialog.dismiss()))

    def visit(self, path, status=200):
        """The page's text."""
        if "://" not in path:
            self._inspect_in_korean(self.server + path)
        self._to_desktop()
        return self._inspect(self.page.goto(path if "://" in path else self.server + path), status)

    def press(self, button, status=200):
        """The text of the page that it leads to."""
        self._to_desktop()
        with self.page.expect_navigation() as navigation:
            self.page.get_by_role("button", name=button, exact=True).click()
        return self._inspect(navigation.value, status)

    def export_texts(self, client):
        """What a spreadsheet or a Markdown reader shows of each export that the page offers."""
        texts = []
        for link in self.page.locator("a[href]").evaluate_all(
            "links => links.map(link => link.href.baseVal ?? link.href)"
        ):
            if link.endswith((".csv", "=csv")) or ".csv?" in link:
                rows = csv.reader(io.StringIO(client.get(link).raise_for_status().content.decode("utf-8-sig")))
                cells = [cell for row in rows for cell in row]
                self._demand(not any(cell.lstrip().startswith("=") for cell in cells), "a CSV cell is a formula")
                texts += cells
            elif link.endswith((".md", "=md")):
                blocks = MarkdownIt().enable("table").parse(client.get(link).raise_for_status().text)
                parts = [part for block in blocks for part in block.children or [block]]
                self._demand(not any(part.type.startswith("html") for part in parts), "the Markdown holds HTML")
                texts += [part.content for part in parts]
            elif link.endswith((".tex", "=tex")):
                self._demand("%{x}" not in client.get(link).raise_for_status().text, "a name starts a LaTeX comment")
        return " ".join(texts)

    def _inspect(self, response, status):
        page = self.page
        self.paths.add(urlsplit(response.url).path)
        self._demand(response.status == status, f"status {response.status}")
        # The source shows a lapse in a title, a textarea or a script too, where the browser would build no element.
        self._demand(SCRIPT not in response.text(), "a user's text is in the source unescaped")
        page.evaluate(UNFOLD)
        page.wait_for_function(DRAWN)
        self._demand(not page.locator("img[src=x], a[href='#x']").count(), "a user's text became an element")
        shown = page.evaluate(SHOWN)
        self._demand("&lt;" not in shown, "a user's text is escaped twice")
        for violation in page.evaluate(VIOLATIONS):
            self._fault(violation)
        for chart in page.locator(".chart").all():
            self._inspect_chart(chart)

        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
        self._inspect_on_a_phone("on a dark phone", PHONE_RULES)
        return shown

    def _inspect_in_korean(self, address):
        page = self.page
        page.set_viewport_size(PHONE)
        page.set_extra_http_headers({"Accept-Language": "ko"})
        page.goto(address)
        page.evaluate(UNFOLD)
        page.wait_for_selector("main", state="attached")
        self._demand(page.locator("[lang=ko] h1").count(), "it is not in Korean")
        self._inspect_on_a_phone("in Korean")
        page.set_extra_http_headers({})

    def _inspect_on_a_phone(self, where, rules=None):
        for violation in self.page.evaluate(VIOLATIONS, rules):
            self._fault(f"{where}, {violation}")
        width = self.page.evaluate("document.documentElement.scrollWidth")
        self._demand(width <= PHONE["width"], f"{where}, {width} px wide")

    def _to_desktop(self):
        self.page.set_viewport_size(DESKTOP)
        self.page.emulate_media(color_scheme="light")

    def _inspect_chart(self, chart):
        """Its labels and hover texts. The first chart of each kind is saved as SVG, and the very first as PNG."""
        canvas = chart.locator(".canvas")
        if canvas.count():
            self.in_charts += self._text_in(f"<svg>{canvas.evaluate(HOVERED).replace('&nbsp;', ' ')}</svg>")
        if not self._saved_kinds:
            self._demand(self._saved(chart, "PNG").startswith(PNG_SIGNATURE), "the saved chart is no PNG")
        kind = canvas.get_attribute("aria-label") if canvas.count() else "drawn by the page"
        if kind not in self._saved_kinds:
            self._saved_kinds.add(kind)
            self.in_charts += self._text_in(self._saved(chart, "SVG"))

    def _saved(self, chart, file_format):
        with self.page.expect_download() as download:
            chart.locator("button", has_text=file_format).press("Enter")
        return download.value.path().read_bytes()

    def _text_in(self, svg):
        texts = ElementTree.fromstring(svg).findall(".//{*}text")
        inner = [part for text in texts for part in text.iter() if part is not text]
        # Plotly sets each line of a label in a <tspan class="line">, and makes other elements only from markup.
        self._demand(all(part.get("class") == "line" for part in inner), "a chart read a name as markup")
        shown = " ".join("".join(text.itertext()) for text in texts).replace("\u200b", "")
        self._demand("&lt;" not in shown, "a name is escaped twice in a chart")
        return shown

    def _note_request(self, request):
        self._demand(request.url.startswith((f"{self.server}/", "data:", "blob:", "file:")), f"asked {request.url}")

    def _demand(self, holds, fault):
        if not holds:
            self._fault(fault)

    def _fault(self, fault):
        self.faults.append(f"{self.page.url.removeprefix(self.server)[:40]}: {fault}")
