"""E-mail cleaning: keep the subject and the writer's own words."""

import re

_HEADERS = re.compile(r"\A\s*(?:[A-Za-z][\w-]{0,60}:.*\n(?:[ \t]+\S.*\n)*)+")
_KNOWN_HEADER = re.compile(r"^(?:from|to|subject|date|message-id):", re.I | re.M)
_SUBJECT = re.compile(r"^subject:(?:[ \t]*(?:re|fwd?|aw|tr) ?:)*(.*(?:\n[ \t]+\S.*)*)", re.I | re.M)
# These two start with the line break before, which `re` finds far sooner than it tries "^".
_QUOTED = re.compile(
    r"\n(?:[ \t]{0,8}(?:\w{0,3}>|\|).*"  # a quoted line
    r"|(?:In article|In <).*"
    r"|(?:On .{0,200}\n)?(?=.*+(?<=[: \t\r])).{0,200}(?:wrote|writes|a écrit ?):[ \t\r]*$"
    r"|Sent from my .{0,40}$)",
    re.M,
)
_END_OF_BODY = re.compile(
    r"\n(?:-- ?|-{2,20} ?Original Message ?-{2,20}|_{20,}|From: .*\n(?:Sent|Date): .*"
    r"|(?:(?:Best|Kind|Warm) )?(?:[Rr]egards|[Ww]ishes|Sincerely|Cheers|Cordialement),?)\r?$",
    re.M,
)


def clean_email(mail: str) -> str:
    """Blank an e-mail's headers, quotations and signature, but not its subject. Offsets stay."""
    head = ""
    headers = "\n" in mail and _HEADERS.match(mail)
    if headers and _KNOWN_HEADER.search(headers[0]):
        if subject := _SUBJECT.search(headers[0]):
            head = " " * subject.start(1) + subject[1]
        head = head.ljust(headers.end() - 1) + "|"
    body = "\n" + mail[len(head) :]
    if end := _END_OF_BODY.search(body):
        body = body[: end.start() + 1]
    return head + _QUOTED.sub(_blanked, body)[1:]


def _blanked(quoted: re.Match[str]) -> str:
    return "\n".ljust(len(quoted[0]), "|")
