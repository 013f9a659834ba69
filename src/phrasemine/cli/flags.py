"""The library names its parameters, as `min_docs=`. The command line shows them as flags."""

import re

_PARAMETER = re.compile(r"`([a-z_]+)=([^`\n]*)`")


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def with_flags(sentence: str) -> str:
    def as_flag(found: re.Match[str]) -> str:
        flag = flag_of(found[1])
        value = re.sub(r"^'(\w+)'$", r"\1", found[2])
        return flag if value in ("", "True") else f"{flag} {value}"

    return _PARAMETER.sub(as_flag, sentence)
