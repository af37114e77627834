"""Every page is accessible and fits a phone in both languages, needs no other host, and shows users' text as text."""

import httpx

from app.views.kinds import VIEW_KINDS
from app.web.routes import routers
from tests.accounts import PASSWORD
from tests.browser import marked_site
from tests.browser.inspection import PHONE, Inspection
from tests.browser.marked_site import OWN_FIELDS, RUN_FIELDS, SHARE_FIELDS, address, marked, opening
from tests.uploads import upload_controlled

# Outside /api, these answer with a file, JSON or a redirect.
NOT_PAGES = {
    "/compare/ticked",
    "/healthz",
    "/login/oidc",
    "/login/oidc/callback",
    "/openapi.json",
    "/report/ticked",
    "/runs/export",
    "/s/{token}.json",
    "/s/{token}.{suffix}",
    "/s/{token}/comments",
    "/s/{token}/evidence.json",
    "/s/{token}/updates.json",
    "/suites/{suite}/compare/ticked",
    "/table/chosen",
    "/upload/preview/{token}/progress",
    "/votes/ticked",
}
EMPTY_PAGES = [
    "/",
    "/table",
    "/report",
    "/baselines",
    "/runs",
    "/compare",
    "/suites",
    "/suites/new",
    "/shares",
    "/accounts",
]
PLAIN_PAGES = [
    "/account",
    "/accounts/admin",
    "/",
    "/benchmarks",
    "/compare",
    "/docs",
    "/names",
    "/plan?delta=3%25&rate=70%25&n=500",
    "/presets",
    "/report",
    "/runs",
    "/shares",
    "/suites",
    "/upload?way=type",
    address("/", q=marked("search")),
    address("/check", base="90%", new="92%", base_n=500, base_name=marked("model"), new_name=marked("rival")),
]


def unvisited(paths):
    routes = [route for router in routers() for route in router.routes if "GET" in route.methods]
    visited = {next((route.path for route in routes if route.path_regex.match(path)), None) for path in paths}
    return {route.path for route in routes if not route.path.startswith("/api/")} - NOT_PAGES - visited


def missing(fields, text):
    return [field for field in fields if opening(field) not in text]


def upload_in_the_browser(inspection):
    page = inspection.page
    inspection.visit("/upload")
    inspection.visit("/upload?way=paste")
    page.get_by_role("textbox").fill(marked_site.table(7, model=marked("model"), benchmark=marked("pasted")))
    inspection.press("Preview")
    inspection.visit(f"{page.url}?run=1")
    inspection.press("Save")


def test_every_page_is_accessible_fits_a_phone_stays_on_its_host_and_keeps_text_as_text(server, page, tmp_path):
    inspection = Inspection(page, server)
    for path in EMPTY_PAGES:
        inspection.visit(path)

    with httpx.Client(base_url=server, timeout=60) as client, httpx.Client(base_url=server, timeout=60) as stranger:
        marked_site.add_administrator(client)
        views, others = marked_site.fill(client)
        assert set(views) == {kind.name for kind in VIEW_KINDS}
        links = {kind: marked_site.reviewed_share(client, path) for kind, path in views.items()}

        in_shares = in_exports = ""
        for link in links.values():
            in_shares += inspection.visit(link)
            in_exports += inspection.export_texts(stranger)
        inspection.visit("/s/unknown", 404)
        file = tmp_path / "share.html"
        file.write_bytes(stranger.get(f"{links['comparison']}.html").content)
        inspection.paths.add(f"{links['comparison']}.html")
        in_file = inspection.visit(file.as_uri())

        inspection.visit("/login")
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        on_pages = inspection.press("Sign in")
        for path in [*views.values(), *others, *PLAIN_PAGES, links["comparison"].replace("/s/", "/shares/")]:
            on_pages += inspection.visit(path)
            in_exports += inspection.export_texts(client)

    # An account's name cannot hold markup, so only its refusal shows any.
    page.goto(f"{server}/accounts")
    page.get_by_label("Name").fill(marked("account"))
    page.get_by_label("Password").fill(PASSWORD)
    on_pages += inspection.press("Add account", 422)
    inspection.visit(address("/leaderboard", benchmark=marked("unknown")), 404)
    inspection.visit(address("/leaderboard", level=marked("level")), 422)
    upload_in_the_browser(inspection)

    assert not inspection.faults, "\n".join(inspection.faults)
    assert unvisited(inspection.paths) == set()
    assert missing(RUN_FIELDS + SHARE_FIELDS + OWN_FIELDS, on_pages) == []
    assert missing(RUN_FIELDS + SHARE_FIELDS, in_shares) == []
    assert missing(("model", "slice", "question", "response", *SHARE_FIELDS), in_file) == []
    assert missing(("model", "rival", "benchmark", "metric", "slice", "suite"), inspection.in_charts) == []
    assert missing(set(RUN_FIELDS) - {"file"}, in_exports) == []


def test_the_menus_beside_a_choice_of_metric_open_within_a_phone(server, page):
    with httpx.Client(base_url=server, timeout=60) as client:
        base, new = (upload_controlled(client, f"lm-eval/{model}-0shot") for model in ("distilgpt2", "smollm2"))
    page.set_viewport_size(PHONE)
    page.goto(server + address("/compare", base=base, new=new))
    assert page.get_by_label("Metric").is_visible()
    for name in ("Export", "Share"):
        page.locator(".menu > summary", has_text=name).click()
        box = page.locator(".menu[open] > :not(summary)").bounding_box()
        assert 0 <= box["x"] <= PHONE["width"] - box["width"], name
