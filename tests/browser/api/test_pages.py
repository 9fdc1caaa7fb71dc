from playwright.sync_api import expect


def test_a_token_is_issued_and_the_reference_needs_no_other_host(
    open_page, admin, live_server, assert_accessible
):
    page = open_page(admin, "/api/tokens/")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_label("Program").fill("Record system")
    page.get_by_label("Acts as").select_option(label="admin")
    page.get_by_role("button", name="Issue the token").click()
    expect(page.locator(".key")).to_contain_text("medsum_")
    assert_accessible(page)

    page.get_by_role("link", name="API reference").click()
    page.locator("#submit_summary summary").click()
    expect(page.get_by_text("Idempotency-Key")).to_be_visible()
    assert_accessible(page)
    assert all(url.startswith(live_server.url) for url in requests)
