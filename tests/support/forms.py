"""Pages through Django's test client, with no script."""

from bs4 import BeautifulSoup


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def press(client, response, words, **typed):
    """Submit the form whose button has these words, as a browser would."""
    button = next(each for each in soup(response).select("main button") if words in each.get_text())
    form = button.find_parent("form")
    values = {
        field["name"]: field.get("value", "") for field in form.select("input:not([type=radio], [type=checkbox])")
    }
    values |= {field["name"]: field.get_text() for field in form.select("textarea")}
    values |= {button["name"]: button.get("value", "")} if button.get("name") else {}
    action = button.get("formaction") or form.get("action") or response.wsgi_request.get_full_path()
    return client.post(action, values | typed, follow=True)
