"""The one way to make an HTTP client, for the Python client and for fetching records."""

import re
import ssl
from collections.abc import Generator
from typing import Any

import httpx

from durak.errors import InvalidInput
from durak_api.client.proxies import ProxiedClient, bad_settings_message, is_loopback
from durak_api.util.urls import shown_url

_HIGHEST_PORT = 65535
_PROXY_REFUSAL = re.compile("40[0-7] |Invalid username/password|Requested .* from proxy server")


class _BadSetting(httpx.TransportError):
    """A setting on this computer is at fault, so trying again cannot help."""


class _Unusable(httpx.BaseTransport):
    """Reports a bad setting at each request, where callers already handle the network's errors."""

    def __init__(self, cause: str) -> None:
        self._cause = cause

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        raise _BadSetting(self._cause)


class _UrlPassword(httpx.BasicAuth):
    """`user:password@` is for a gateway in front of the server. It never displaces a token."""

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        if "Authorization" in request.headers:
            yield request
            return
        reply = yield next(super().auth_flow(request))
        if reply.status_code == 401 and reply.headers.get("WWW-Authenticate") == "Bearer":
            del request.headers["Authorization"]  # it reached Durak, which takes only tokens
            yield request


def checked_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
        url.raw_host.decode().encode("idna")  # as the resolver will
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) <= _HIGHEST_PORT:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    advice = " In a password, write / as %2F, ? as %3F and # as %23." if "@" in text else ""
    raise InvalidInput(
        f"{shown_url(text)!a:.80} is not a URL such as http://127.0.0.1:8000.{advice}"
    )


def http_client(url: httpx.URL, transport: httpx.BaseTransport | None = None) -> httpx.Client:
    """Its `base_url` holds no password, so neither do httpx's errors and logs."""
    options: dict[str, Any] = {
        "base_url": url.copy_with(userinfo=b""),
        "auth": _UrlPassword(url.username, url.password) if url.userinfo else None,
    }
    try:
        if transport or is_loopback(url.host):  # given a transport, httpx uses no proxy
            return httpx.Client(transport=transport or httpx.HTTPTransport(), **options)
        return ProxiedClient(**options)
    except OSError as error:
        cause = f"The certificates in SSL_CERT_FILE cannot be read: {error.strerror}."
    except (ValueError, httpx.InvalidURL):
        cause = bad_settings_message()
    return httpx.Client(transport=_Unusable(cause), **options)


def is_retryable(error: Exception) -> bool:
    """Whether the same request could succeed later."""
    if isinstance(error, _BadSetting | httpx.LocalProtocolError | httpx.UnsupportedProtocol):
        return False
    if isinstance(error, httpx.ProxyError):
        return not _PROXY_REFUSAL.match(str(error))
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return False
    return getattr(cause, "reason", None) not in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")


def who_answered(reply: httpx.Response, url: object) -> str:
    """Behind a proxy, an answer that is not Durak's may be the proxy's own."""
    proxy = reply.extensions.get("proxy")
    return shown_url(url) + (f", or the proxy {proxy} on the way to it," if proxy else "")
