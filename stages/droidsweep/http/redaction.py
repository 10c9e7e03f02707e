"""Replaces the secrets in exchanges with stand-ins.

A secret is found by its place: a header, cookie, parameter or field with a telling name. Its value is then replaced
wherever else it stands, so an app that is given a stand-in token sends what the recording has. A stand-in is made from
the name, never from the value, and is left as it is by a second pass.
"""

import base64
import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote, quote_plus, unquote, unquote_plus, urlsplit

from droidsweep.http.messages import Exchange, HttpRequest, HttpResponse, Message

M = TypeVar("M", bound=Message)

PREFIX = "redacted-"

_SHORTEST_TYPED, _SHORTEST_LEARNED = 4, 8  # characters; a shorter secret is replaced only where its name gives it away
_MOST_PER_NAME = 64  # values that are remembered; a signature has a new one in every request

# Names, in lower case and without separators.
_SECRET = re.compile(
    r"(password|passwd|passphrase|passcode|pwd|secret|token|jwt|credentials?|codeverifier"
    r"|(api|access|secret|private|auth|session|licen[cs]e|subscription)key)(\d|confirm|confirmation|again|hash)?$"
)
# Tokens that only say where a list goes on.
_POSITION = re.compile("page|next|prev|cursor|continuation|sync|resumption")
_SECRET_IF_SENT = re.compile(r"(new|old|user)?(pass|pw|pin|otp|totp|cvv|cvc)|(otp|pin|mfa|sms|verification)code")
_SECRET_IF_RANDOM = re.compile(
    r"(session|sess|sessionid|sessid|auth|authorization|bearer|signature|[cx]srf|cookie)$|^sid$"
)
_SECRET_IF_RANDOM_IN_URL = re.compile("p|t|k|key|sig|code|hmac|appid|ticket")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])\S{12,}|[A-Za-z_.+/=-]{20,}")
_NO_WORD = re.compile(r"(?=.*[^A-Za-z])\S+|\S{16,}")
_NO_VALUE = ("", "true", "false", "null", "none")

_NAME = r"(?P<name>[\w.\[\]%:-]{1,64})"
_IN_URL = re.compile(rf"(?:^|(?<=[?&;#])){_NAME}=(?P<value>[^&#\s\"'<>\\]+)")
_PLACES = (
    re.compile(rf'"{_NAME}"\s*:\s*(?:\[\s*)?"(?P<value>(?:[^"\\]++|\\.)*+)"'),  # JSON
    re.compile(rf'\\"{_NAME}\\"\s*:\s*\\"(?P<value>[^"\\]*+)\\"'),  # JSON in a JSON string
    re.compile(rf"<{_NAME}(?:\s[^<>]*+)?>(?P<value>[^<]++)</"),  # an XML element
    re.compile(rf"\s{_NAME}=[\"'](?P<value>[^\"'<>]*+)[\"']"),  # an XML attribute
    re.compile(rf'\sname="{_NAME}"[^<>]{{0,200}}?\s(?:value|content)="(?P<value>[^"]*+)"'),  # HTML
    re.compile(rf'; name="{_NAME}"\r\n(?:[^\r\n]+\r\n){{0,4}}\r\n(?P<value>[^\r\n]*+)'),  # multipart
    re.compile(rf"^{_NAME}=(?P<value>[^&\s]++)", re.MULTILINE),  # lines of NAME=VALUE
)
_NUMBER = re.compile(rf'"{_NAME}"\s*:\s*(?P<value>\d+)')
_COOKIE = re.compile(r"(?P<name>[^=;\s]+)=\"?(?P<value>[^;\"]*)")
_SET_COOKIE = re.compile(rf"^\s*{_COOKIE.pattern}", re.MULTILINE)
_JWT = re.compile(r"(?<![A-Za-z_-])(eyJ[\w-]{8,}+)\.(eyJ[\w-]++)\.([\w-]*+)", re.ASCII)
_USER_INFO = re.compile(r"(?<=://)([^/@\s:\"]*+):[^/@\s\"]++@")
# A body with none of these has no place to look at, which spares most large ones the patterns.
_HINTS = ("pass", "pw", "secret", "token", "jwt", "credential", "verifier", "key", "sess", "auth", "bearer",
          "sig", "srf", "cookie", "sid", "?", "&")  # fmt: skip
_MEDIA = ("image/png", "image/jpeg", "image/gif", "image/webp", "audio/mp", "video/", "font/")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]")


class Redactor:
    def __init__(self) -> None:
        self.typed: dict[str, str] = {}  # the secrets that flows type, by name
        self.doubtful: set[str] = set()  # texts that a flow may type as a password; replaced as the value of any field
        self.issued: dict[str, str] = {}  # the tokens and cookies that servers gave out, with their stand-ins
        self._learned: dict[str, dict[str, str]] = {}  # by name, each value with its stand-in
        self._known: dict[str, str] = {}  # every way to write one of those

    def exchanges(self, exchanges: Iterable[Exchange]) -> list[Exchange]:
        """A value is replaced in all of them, also in those before the one that shows it to be a secret."""
        placed = [replace(e, request=self._request(e.request), response=self._response(e.response)) for e in exchanges]
        return [replace(e, request=self._rest_of(e.request), response=self._rest(e.response)) for e in placed]

    def request(self, request: HttpRequest) -> HttpRequest:
        return self._rest_of(self._request(request))

    def learn(self, response: HttpResponse) -> None:
        self._response(response)

    def reveal(self, response: HttpResponse) -> HttpResponse:
        """Puts the typed secrets back, since the app expects to see its user's name again."""
        forms = sorted(((s, form) for form, s in _typed_forms(tuple(self.typed.items()))), reverse=True)

        def revealed(text: str) -> str:
            for stand_in, form in forms if PREFIX in text else ():
                text = text.replace(stand_in, form)
            return text

        return _changed(response, lambda _, value: revealed(value), revealed) if forms else response

    def forget(self) -> None:
        """Forgets what it has learned."""
        for learned in self._learned, self._known, self.issued:
            learned.clear()

    def _request(self, request: HttpRequest) -> HttpRequest:
        place = _Pass(self, is_sent=True)
        url = _in_target(request.url, lambda target: place.url(self._without_typed(target)))
        return replace(place.message(request), url=_USER_INFO.sub("", url))

    def _response(self, response: HttpResponse) -> HttpResponse:
        return _Pass(self, is_sent=False).message(response)

    def _rest_of(self, request: HttpRequest) -> HttpRequest:
        return replace(self._rest(request), url=_in_target(request.url, self._without_known))

    def _rest(self, message: M) -> M:
        message = _changed(message, lambda _, value: self._without_known(value), self._without_known)
        if _is_text(message) or message.media_type.startswith(_MEDIA):
            return message
        body = message.body  # a binary format counts lengths, so they stay
        for form, stand_in in (*_typed_forms(tuple(self.typed.items())), *self._known.items()):
            if len(found := _bytes(form)) >= _SHORTEST_LEARNED:
                body = body.replace(found, stand_in.encode().ljust(len(found), b"x")[: len(found)])
        return replace(message, body=body)

    def _without_typed(self, text: str) -> str:
        for form, stand_in in _typed_forms(tuple(self.typed.items())):
            if form in text:
                edge = "" if len(form) >= _SHORTEST_LEARNED else "[A-Za-z0-9]"
                word = f"(?<!{edge}){re.escape(form)}(?!{edge})" if edge else re.escape(form)
                text = re.sub(rf"({PREFIX}[\w-]+)|{word}", lambda found: found[1] or stand_in, text)  # noqa: B023
        return text

    def _without_known(self, text: str) -> str:
        for form in sorted((form for form in self._known if form in text), key=len, reverse=True):
            text = text.replace(form, self._known[form])
        return text

    def _remember(self, name: str, value: str, stand_in: str, *, is_issued: bool) -> None:
        if len(value) < _SHORTEST_LEARNED or not _NO_WORD.fullmatch(value):
            return
        values = self._learned.setdefault(name, {})
        values[value] = stand_in
        self._known |= dict.fromkeys(_forms(value).values(), stand_in)
        if is_issued:
            self.issued[value] = stand_in
        if len(values) > _MOST_PER_NAME:
            del values[oldest := next(iter(values))]
            self.issued.pop(oldest, None)
            for form in _forms(oldest).values():
                self._known.pop(form, None)


class _Pass:
    """Replaces the values in the telling places of one message."""

    def __init__(self, redactor: Redactor, *, is_sent: bool) -> None:
        self._redactor = redactor
        self._is_sent = is_sent
        self._counts = Counter[str]()

    def message(self, message: M) -> M:
        return _changed(message, self._header, self._text)

    def url(self, text: str) -> str:
        text = _USER_INFO.sub(rf"\1:{PREFIX}password@", _JWT.sub(self._jwt, text))
        return self._replace(_IN_URL, text, lambda name, value: self._is_secret(name, value, in_url=True), unquote_plus)

    def _header(self, name: str, value: str) -> str:
        name, value = name.lower(), self._redactor._without_typed(value)
        if name in ("cookie", "set-cookie"):
            return self._replace(_COOKIE if name == "cookie" else _SET_COOKIE, value, lambda *_: True, unquote, True)
        if name in ("authorization", "proxy-authorization"):
            scheme, space, credentials = (
                value.partition(" ") if re.match(r"[A-Za-z0-9-]{1,20} ", value) else ("", "", value)
            )
            if scheme.lower() == "basic":
                self._stand_in("password", _from_base64(credentials).partition(":")[2], is_issued=False)
            return scheme + space + self._stand_in(name, credentials, is_issued=True)
        if self._is_secret(name, value):
            return self._stand_in(name, value, is_issued=True)
        return self.url(value)

    def _text(self, text: str) -> str:
        text = self._redactor._without_typed(text)
        lowered = text.lower()
        if self._is_sent or any(hint in lowered for hint in _HINTS):
            for place in _PLACES:
                text = self._replace(place, text, self._is_secret, _unescaped)
        if self._is_sent:
            text = _NUMBER.sub(lambda f: _with_value(f, "0") if self._is_secret(f["name"], f["value"]) else f[0], text)
        return self.url(text) if "=" in text or "eyJ" in text or "@" in text else text

    def _replace(
        self,
        place: re.Pattern[str],
        text: str,
        is_secret: Callable[[str, str], bool],
        decode: Callable[[str], str],
        is_cookie: bool = False,
    ) -> str:
        def replaced(found: re.Match[str]) -> str:
            name, value = found["name"], found["value"]
            if self._is_sent and decode(value) in self._redactor.doubtful:
                return _with_value(found, _stand_in_for(name))
            if not is_secret(name, value):
                return found[0]
            if is_cookie and not _RANDOM.fullmatch(value) and not self._is_secret(name, value):  # such as a language
                return _with_value(found, value and (value if value.startswith(PREFIX) else _stand_in_for(name)))
            is_issued = is_cookie or not self._is_sent
            stand_in = self._stand_in(name, decode(value), is_issued=is_issued)
            if stand_in == decode(value):
                return found[0]
            self._redactor._remember(name, value, stand_in, is_issued=is_issued)
            return _with_value(found, stand_in)

        return place.sub(replaced, text)

    def _is_secret(self, name: str, value: str, *, in_url: bool = False) -> bool:
        need = _need(name, self._is_sent, in_url)
        return need is not None and value.strip().lower() not in _NO_VALUE and need.fullmatch(value) is not None

    def _stand_in(self, name: str, value: str, *, is_issued: bool) -> str:
        """Several values with one name in one message are numbered."""
        if not value or value.startswith(PREFIX):
            return value
        if not (stand_in := self._redactor._known.get(value)):
            if found := _JWT.fullmatch(value):
                return self._jwt(found)
            self._counts[name] += 1
            stand_in = _stand_in_for(name) + (f"-{self._counts[name]}" if self._counts[name] > 1 else "")
        self._redactor._remember(name, value, stand_in, is_issued=is_issued)
        return stand_in

    def _jwt(self, found: re.Match[str]) -> str:
        """An app may read a JWT's claims, so they stay. Without its signature it grants nothing."""
        if found[3].startswith(PREFIX):
            return found[0]
        claims = '{"redacted":true,' + self._text(_from_base64(found[2]))[1:]
        stand_in = f"{_to_base64(_JWT_HEADER)}.{_to_base64(claims)}.{PREFIX}jwt"
        self._redactor._remember("jwt", found[0], stand_in, is_issued=True)
        return stand_in


_JWT_HEADER = '{"typ":"JWT","alg":"HS256","redacted":true}'
_ANYTHING = re.compile(".+", re.DOTALL)


@lru_cache(maxsize=4096)
def _need(name: str, is_sent: bool, in_url: bool) -> re.Pattern[str] | None:
    """What a value with that name must look like to be a secret; None if none is."""
    parts = re.split(r"[.:\[]", unquote(name).lower().rstrip("[]"))
    last = re.sub(r"[^a-z0-9]", "", parts[-1])
    if (_SECRET.search(last) and not _POSITION.search(last)) or (is_sent and _SECRET_IF_SENT.fullmatch(last)):
        return _ANYTHING
    return _RANDOM if _SECRET_IF_RANDOM.search(last) or (in_url and _SECRET_IF_RANDOM_IN_URL.fullmatch(last)) else None


def _stand_in_for(name: str) -> str:
    return PREFIX + re.sub(r"[^a-z0-9_]+", "-", unquote(name).lower()).strip("-")[:40]


def _with_value(found: re.Match[str], value: str) -> str:
    return found.string[found.start() : found.start("value")] + value + found.string[found.end("value") : found.end()]


def _forms(value: str) -> dict[str, str]:
    """The ways in which a message may write a value, by name."""
    data, escaped = _bytes(value), json.dumps(value)[1:-1]
    return {
        "": value,
        "url-": quote(data, safe=""),
        "form-": quote_plus(data, safe="*").replace("~", "%7E"),  # as Java writes it
        "uri-": quote(data, safe="!'()*"),  # as Android does
        "json-": json.dumps(value, ensure_ascii=False)[1:-1],
        "ascii-": escaped,
        "slash-": escaped.replace("/", "\\/"),
        "gson-": re.sub("[<>&=']", lambda found: f"\\u{ord(found[0]):04x}", escaped),
        "xml-": html.escape(value),
        "hex-": data.hex(),
        "base64-": base64.b64encode(data).decode().rstrip("="),
    }


@lru_cache(maxsize=16)
def _typed_forms(typed: tuple[tuple[str, str], ...]) -> list[tuple[str, str]]:
    """Each form of each secret with its stand-in, the longest first."""
    forms: dict[str, str] = {}
    for name, value in sorted(typed):
        for kind, form in _forms(value).items() if len(value) >= _SHORTEST_TYPED else ():
            forms.setdefault(form, f"{PREFIX}{kind}{name}")
    return sorted(forms.items(), key=lambda pair: -len(pair[0]))


def _changed(message: M, header: Callable[[str, str], str], text: Callable[[str], str]) -> M:
    body = _bytes(text(message.body.decode(errors="surrogateescape"))) if _is_text(message) else message.body
    headers = tuple((name, header(name, value)) for name, value in message.headers)
    return replace(message, headers=headers, body=message.body if body == message.body else body)


def _is_text(message: Message) -> bool:
    return message.media_type.startswith("multipart/") or not _BINARY.search(message.body, 0, 1024)


def _in_target(url: str, change: Callable[[str], str]) -> str:
    """Changes the path and the query. The host stays, or the recording would answer nothing."""
    parts = urlsplit(url)
    start = len(parts.scheme) + len("://") + len(parts.netloc)
    return url[:start] + change(url[start:])


def _unescaped(value: str) -> str:
    try:
        return str(json.loads(f'"{value}"')) if "\\" in value else html.unescape(value)
    except ValueError:
        return value


def _bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")


def _from_base64(text: str) -> str:
    try:
        return base64.b64decode(text + "==", altchars=b"-_").decode(errors="replace")
    except ValueError:
        return ""


def _to_base64(text: str) -> str:
    return base64.urlsafe_b64encode(_bytes(text)).decode().rstrip("=")
