"""Requests to the cluster: failover between nodes, retries while it is busy, and plain errors."""

import random
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

import orjson
import urllib3
from urllib3 import exceptions

from tshol.errors import QueryError, UnavailableError
from tshol.index.cluster.nodes import Node

LOOKUP_SECONDS = 15.0
WRITE_SECONDS = 60.0

_CONNECT_SECONDS = 2.0
_AVOID_SECONDS = 15.0
_AVOID_SECONDS_AFTER_TIMEOUT = 120.0  # Trying such a node again costs some reader a long wait.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 4.0
_MISSING_PERMISSIONS = re.compile(
    r"(?:no permissions for \[|not authorized to perform: )"
    r"((?:(?:, )?(?:cluster|indices|es):[\w/*-]+(?:\[[\w/]+\])*)+)",
    re.ASCII,
)
"""The security plugin's wording and Amazon's. The rest of such a reason names the account."""


class RefusedError(UnavailableError):
    """The cluster's reason for not doing something."""

    def __init__(self, message: str, kind: str, *, transient: bool) -> None:
        super().__init__(message)
        self.kind, self.transient = kind, transient


class TooLargeError(RefusedError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "too large", transient=False)


def _is_timeout(error: exceptions.HTTPError) -> bool:
    """urllib3 counts a refused connection among its time-outs."""
    refused = isinstance(error, exceptions.NewConnectionError)
    return isinstance(error, exceptions.TimeoutError) and not refused


def _cause(error: exceptions.HTTPError) -> str:
    if isinstance(error, exceptions.SSLError):
        if reason := getattr(error.args[0], "verify_message", None):
            return f"its certificate is not trusted: {reason.rstrip('.')}; see [opensearch] ca_file"
        return "TLS failed; check [opensearch] ca_file, and whether the address should be http"
    if isinstance(error, exceptions.NewConnectionError):
        return getattr(error.__cause__, "strerror", None) or "no connection"
    return "no answer in time" if _is_timeout(error) else "the connection was closed"


def _error_in(answer: dict[str, Any]) -> Any:
    """A failed `_reindex` lists its failures, and Amazon's gateway sends only a message."""
    if failures := answer.get("failures"):
        return failures[0].get("cause") or failures[0].get("reason")
    return {"reason": answer["Message"]} if "Message" in answer else answer.get("error")


def _denial(status: int, reason: object) -> str:
    if status == 401:
        return "does not accept the user name and password (HTTP 401)."
    missing = _MISSING_PERMISSIONS.search(str(reason))
    return (
        f"does not give this account the right {missing[1] if missing else 'to do that'} "
        "(HTTP 403). docs/opensearch.md lists the permissions that tshol needs."
    )


class Client:
    """Safe to share between threads. Any request may be sent twice, so each must be idempotent."""

    def __init__(self, nodes: Sequence[Node], *, quote_reasons: bool = True) -> None:
        self._nodes, self._quote_reasons = nodes, quote_reasons
        self.addresses = ", ".join(node.address for node in nodes)

    def for_queries(self) -> "Client":
        """Its errors leave out the cluster's reason, which may quote a reader's query."""
        return Client(self._nodes, quote_reasons=False)

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        seconds: float = LOOKUP_SECONDS,
        check: Callable[[Any], None] | None = None,
    ) -> Any:
        """The answer's JSON. `check` raises a RefusedError if a 200 hides a failure.

        `seconds` bounds both the wait for one node and the time spent on trying again.
        """

        def attempt() -> Any:
            answer = self.send(method, path, body, seconds)
            if check:
                check(answer)
            return answer

        return retry(attempt, seconds)

    def send(self, method: str, path: str, body: Any, seconds: float) -> Any:
        """One attempt, with the first node that answers. Bytes go as JSON Lines."""
        kind = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        now = time.monotonic()
        turns = sorted(self._nodes, key=lambda n: (max(n.avoided_until, now), random.random()))
        causes: dict[str, str] = {}
        for node in turns:
            try:
                response = node.pool.urlopen(
                    method,
                    node.path + path,
                    body=content,
                    headers={"content-type": kind, **node.headers},
                    timeout=urllib3.Timeout(connect=_CONNECT_SECONDS, read=seconds),
                    retries=False,
                    redirect=False,
                )
            except exceptions.HTTPError as error:
                avoided = _AVOID_SECONDS_AFTER_TIMEOUT if _is_timeout(error) else _AVOID_SECONDS
                node.avoided_until = time.monotonic() + avoided
                # A kept connection can be closed by the other end just as it is used again.
                if isinstance(error, exceptions.ProtocolError) and node.address not in causes:
                    turns.append(node)
                causes[node.address] = f"{node.address} ({_cause(error)})"
            else:
                return self._read(node, response)
        raise UnavailableError(f"OpenSearch cannot be reached at {', '.join(causes.values())}.")

    def _read(self, node: Node, response: urllib3.BaseHTTPResponse) -> Any:
        try:
            answer = orjson.loads(response.data)
        except orjson.JSONDecodeError:
            answer = None
        if response.status == 413:
            raise TooLargeError(
                f"OpenSearch at {node.address} refuses a request as too large (HTTP 413). "
                "Raise http.max_content_length, or the limit of the proxy before it."
            )
        error = _error_in(answer) if isinstance(answer, dict) else None
        # It comes with one of several statuses, or for one search of a batch.
        searches = answer.get("responses", ()) if isinstance(answer, dict) else ()
        if "maxClauseCount" in str([error, *(search.get("error") for search in searches)]):
            raise QueryError("The query has more terms than the cluster allows.")
        if response.status >= 500:
            node.avoided_until = time.monotonic() + _AVOID_SECONDS
        if response.status >= 400 and (error or response.status not in (404, 405)):
            raise self.refusal(response.status, error)
        if response.status >= 300 or not isinstance(answer, dict):
            raise UnavailableError(
                f"What answers at {node.address} is not OpenSearch (HTTP {response.status})."
            )
        return answer

    def refusal(self, status: int, error: Any, own_reason: str = "") -> RefusedError:
        """From the `error` of a whole answer, or of one item in it."""
        detail = (error.get("root_cause") or [error])[0] if isinstance(error, dict) else {}
        kind = str(detail.get("type", ""))
        reason = own_reason or (str(detail.get("reason") or "") if self._quote_reasons else "")
        if status == 401 or kind == "security_exception" or (status == 403 and not kind):
            message = f"OpenSearch at {self.addresses} {_denial(status, detail.get('reason'))}"
            return RefusedError(message, kind, transient=False)
        said = ": ".join(filter(None, (kind, reason))) if kind else f"HTTP {status}"
        for node in self._nodes:
            for secret in node.secrets:
                said = said.replace(secret, "***")
        said = "".join(filter(str.isprintable, said[:300]))
        transient = status in (408, 429) or status >= 500
        state = "is overloaded" if status == 429 else "is failing" if transient else "refused"
        message = f"OpenSearch at {self.addresses} {state} ({said})."
        return RefusedError(message, kind, transient=transient)

    def check_shards(self, answer: Any) -> None:
        """A shard with no live copy counts neither as successful nor as failed."""
        shards = answer["_shards"]
        if shards["successful"] < shards["total"]:
            failure = (shards.get("failures") or [{}])[0].get("reason", {})
            reason = f"only {shards['successful']} of {shards['total']} shards answered"
            raise self.refusal(503, {"type": "incomplete", **failure}, reason)


def retry(attempt: Callable[[], Any], seconds: float) -> Any:
    """Try again, ever more slowly, for as long as the refusals are transient."""
    give_up, pause = time.monotonic() + seconds, _FIRST_PAUSE
    while True:
        try:
            return attempt()
        except RefusedError as error:
            if not error.transient or time.monotonic() + pause > give_up:
                raise
        time.sleep(pause * random.uniform(0.5, 1))
        pause = min(2 * pause, _LONGEST_PAUSE)
