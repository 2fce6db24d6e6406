"""Whether a server is reached directly, or through a proxy. Standard library only."""

from __future__ import annotations

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    loopback = host.startswith("127.") and host.replace(".", "").isdigit()
    return loopback or host in ("localhost", "::1", "0.0.0.0")


def proxy_for(url: str) -> str | None:
    """The proxy that the environment or the system names. It could not reach our own loopback."""
    if is_local(url):
        return None
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def through_proxy(url: str) -> str:
    """Words to end a failure's cause with, which hold no password; empty with no proxy."""
    scheme, _, rest = (proxy_for(url) or "").partition("://")
    return f", through the proxy {scheme}://{rest.rpartition('@')[2]}" if rest else ""
