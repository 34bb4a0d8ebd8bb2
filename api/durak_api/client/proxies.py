"""httpx takes the proxy from the environment. We keep loopback direct, and name a failing proxy."""

import ipaddress
import urllib.request
from typing import Any

import httpx
from socksio import SOCKSError

from durak_api.util.urls import shown_url


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.removeprefix("::ffff:"))
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


class ProxiedClient(httpx.Client):
    def __init__(self, **options: Any) -> None:
        direct = ("all://*localhost", "all://127.0.0.1", "all://[::1]")  # after a redirect
        super().__init__(mounts=dict.fromkeys(direct), **options)

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        proxy = _shown_proxy(request.url)
        through = f" (through the proxy {proxy})" if proxy else ""
        try:
            reply = super().send(request, **options)
        except httpx.TransportError as error:
            raise type(error)(f"{error}{through}") from error
        except SOCKSError:  # httpx does not wrap it
            raise httpx.ProxyError(f"The SOCKS5 handshake failed{through}") from None
        reply.extensions["proxy"] = proxy
        return reply


def _shown_proxy(url: httpx.URL) -> str | None:
    """For messages only: httpx does not say which proxy it chose."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return shown_url(proxy if "://" in proxy else f"http://{proxy}")


def bad_settings_message() -> str:
    """httpx refuses them as a whole, and its own message may quote a password."""
    proxies = urllib.request.getproxies()
    named = {shown_url(proxies[name]) for name in ("http", "https", "all") if name in proxies}
    return (
        f"The proxy settings cannot be used ({', '.join(sorted(named))!a:.200}). HTTP_PROXY, "
        "HTTPS_PROXY and ALL_PROXY each take an http, https or socks5 URL, and NO_PROXY takes "
        "hosts, with no brackets or prefix length for IPv6."
    )
