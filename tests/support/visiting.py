"""A visitor who uses a running site over HTTP, with cookies and forms."""

import json
import re
import urllib.request
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

from tests.support.commands import PATIENCE

PASSWORD = "made-up password"


class Visitor:
    def __init__(self, site):
        self.url = site.url
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def get(self, address, form=None):
        path = urlsplit(address)._replace(scheme="", netloc="").geturl()
        with self.opener.open(self.url + path, form and urlencode(form).encode(), PATIENCE) as answer:
            return answer.read()

    def status(self, address):
        try:
            self.get(address)
        except HTTPError as error:
            return error.code
        return 200

    def api(self, path):
        return json.loads(self.get(f"/api/v1/{path}"))

    def records(self):
        return self.api("records/?duplicates=include&limit=500")["results"]

    def submit(self, address, **typed):
        """Fills in the form on that page, and sends it with its hidden fields."""
        inputs = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', self.get(address).decode())
        self.get(address, dict(inputs) | typed)

    def signed_in(self, username):
        self.submit("/accounts/login/", username=username, password=PASSWORD)
        return self
