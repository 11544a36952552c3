"""Fetching a link within a time limit and a size limit."""

import threading
import time
import urllib.request
from concurrent.futures import Future
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from forecaster.data import limits
from forecaster.data.grid import printable
from forecaster.errors import ForecasterError

THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


def download(link: str) -> bytes:
    """A socket's timeout does not bound a slow look-up or a trickle, so a thread fetches."""
    seconds = limits.DOWNLOAD_SECONDS
    result: Future[bytes] = Future()

    def work() -> None:
        try:
            result.set_result(_body(link, seconds))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return result.result(seconds)
    except TimeoutError:
        raise ForecasterError(f"The download took longer than {seconds:g} seconds.") from None
    except HTTPError as error:
        error.close()
        answer = printable(f"{error.code} {error.reason}")
        raise ForecasterError(f"The server answered {answer}. Check the link.") from None
    except (OSError, HTTPException, ValueError) as error:
        reason = printable(str(getattr(error, "reason", error)))
        raise ForecasterError(f"The download failed: {reason}") from None


def _check_secure(link: str, may_be_local: bool) -> None:
    parts = urlsplit(link)
    is_local = may_be_local and parts.scheme == "http" and parts.hostname in THIS_COMPUTER
    if parts.scheme != "https" and not is_local:
        raise ForecasterError(f"Only https links are fetched, and this leads to {parts.scheme}.")


class _SecureRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: urllib.request.Request, *rest: Any) -> Any:
        _check_secure(rest[-1], may_be_local=req.type == "http")
        return super().redirect_request(req, *rest)


def _body(link: str, seconds: float) -> bytes:
    _check_secure(link, may_be_local=True)
    deadline = time.monotonic() + seconds
    address = quote(link.strip(), safe="%/:?#[]@!$&'()*+,;=")
    request = urllib.request.Request(address, headers={"User-Agent": "Forecaster"})
    with urllib.request.build_opener(_SecureRedirects).open(request, timeout=seconds) as response:
        promised = response.length or 0
        limits.check_bytes(promised)
        body = bytearray()
        while chunk := response.read1(1 << 16):
            body += chunk
            limits.check_bytes(len(body))
            if time.monotonic() > deadline:
                raise TimeoutError
    if len(body) < promised:
        raise ForecasterError("The download broke off before the end of the file.")
    return bytes(body)
