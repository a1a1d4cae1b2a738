"""One password for a class. Panel's own login drops a link's scene and asks another host."""

import hmac
from collections import deque
from hashlib import pbkdf2_hmac
from pathlib import Path
from time import monotonic
from typing import Any

from bokeh.server.auth_provider import AuthProvider
from tornado.template import Template
from tornado.web import RequestHandler

DAYS_SIGNED_IN = 30
MOST_WRONG = 60
"""From one address in a minute. A whole class may share an address."""

_COOKIE = "bnexplorer"
_OWN_SITE = "bnexplorer-site"
_PAGE = Template(Path(__file__).with_name("login.html").read_text(encoding="utf-8"))


def cookie_secret(password: str) -> str:
    """The same after a restart, so that nobody is signed out by one, but not by a new password."""
    return pbkdf2_hmac("sha256", password.encode(), _COOKIE.encode(), 200_000).hex()


class Login(AuthProvider):
    """prefix: the path that the app is served under, without a slash at its end."""

    def __init__(self, password: str, prefix: str, is_https: bool) -> None:
        self.password, self.prefix = password, prefix
        self.cookie: dict[str, Any] = {"path": prefix or "/", "httponly": True, "secure": is_https}
        self.wrong: deque[tuple[float, str | None]] = deque(maxlen=100 * MOST_WRONG)
        super().__init__()

    @property
    def get_user(self) -> Any:
        return lambda handler: handler.get_signed_cookie(_COOKIE, max_age_days=DAYS_SIGNED_IN)

    @property
    def login_url(self) -> str:
        return "/login"

    @property
    def logout_url(self) -> str:
        return "/logout"

    @property
    def endpoints(self) -> Any:
        options = {"login": self}
        return [("/login", _SignIn, options), ("/logout", _SignOut, options)]


class _Form(RequestHandler):
    def initialize(self, login: Login) -> None:
        self.login = login

    def show(self, words: str, forgets: bool = False) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(_PAGE.generate(words=words, forgets=forgets, prefix=self.login.prefix))


class _SignIn(_Form):
    def get(self) -> None:
        self.show("")

    def post(self) -> None:
        login, address, now = self.login, self.request.remote_ip, monotonic()
        given = self.get_body_argument("password", "", strip=False)
        if sum(it == address and now - then < 60 for then, it in login.wrong) >= MOST_WRONG:
            self.set_status(429)
            self.show("Too many wrong passwords. Wait a minute.")
        elif not hmac.compare_digest(given.encode(), login.password.encode()):
            login.wrong.append((now, address))
            self.set_status(403)
            self.show("That is not the password.")
        else:
            self.set_signed_cookie(_COOKIE, "in", DAYS_SIGNED_IN, samesite="Lax", **login.cookie)
            self.set_cookie(
                _OWN_SITE, "yes", expires_days=DAYS_SIGNED_IN, samesite="Strict", **login.cookie
            )
            # The browser carries a link's scene along, as it follows the #.
            self.redirect(f"{login.prefix}/", status=303)


class _SignOut(_Form):
    def get(self) -> None:
        # This forgets work, so a link on another site must not be able to do it.
        if not self.get_cookie(_OWN_SITE):
            self.redirect(f"{self.login.prefix}/")
            return
        for name in _COOKIE, _OWN_SITE:
            self.clear_cookie(name, **self.login.cookie)
        self.show("You have signed out. This browser has forgotten your work.", forgets=True)
