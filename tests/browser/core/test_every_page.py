from patterns.mining.models import Run
from tests.sample_site import fill_site

SCROLLING = """() => [document.documentElement, ...document.querySelectorAll("main *")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1)
  .filter((box) => !box.parentElement || getComputedStyle(box).overflowX === "auto")
  .map((box) => `${location.pathname} ${box.tagName} ${box.className}`)"""
PAGES = [
    "/summaries/?status=released",
    "/queues/inspection/",
    "/queues/patterns/",
    "/queues/reports/",
    "/mining/",
    "/learning/memory/held/",
    "/learning/models/",
    "/terms/",
]


def test_nothing_scrolls_sideways_on_a_phone(open_page):
    admin = fill_site()["admin"]
    page = open_page(admin, f"/mining/{Run.objects.get().pk}/", width=375)
    scrolling = page.evaluate(SCROLLING)
    assert page.locator(".grouped td").last.get_attribute("data-column").endswith(": Largest")
    for path in PAGES:
        assert page.goto(path).ok
        scrolling += page.evaluate(SCROLLING)
    assert scrolling == []


def test_a_double_click_sends_a_form_once(open_page, admin):
    page = open_page(admin, "/queues/inspection/twice/")
    page.evaluate("""() => addEventListener("submit", (event) => {
      event.preventDefault();
      window.sent = (window.sent ?? 0) + 1;
    })""")
    page.get_by_role("button", name="Save").dblclick()
    assert page.evaluate("sent") == 1
    page.get_by_role("button", name="Save").click()
    assert page.evaluate("sent") == 2
