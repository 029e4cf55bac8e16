import pytest
from playwright.sync_api import expect

from tests.support.browser import follow, press
from tests.support.provider import running_provider
from tests.support.site import serving

pytestmark = [pytest.mark.journey, pytest.mark.slow]


def test_browser_reaches_the_provider_under_the_policy_and_the_account_can_be_deleted(tmp_path, new_page):
    with running_provider() as provider, serving(tmp_path, **provider.variables) as site:
        page = new_page(site)
        page.goto("/accounts/profile/")
        press(page, "Continue with Campus")
        expect(page.get_by_label("Your name")).to_have_value("Newcomer")
        press(page, "Sign up")
        follow(page, "Delete your account")
        press(page, "Delete my account")
        expect(page.get_by_text("Your account is deleted.")).to_be_visible()
