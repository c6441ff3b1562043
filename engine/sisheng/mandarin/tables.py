"""The compact form in which this package writes its lists of words."""


def listed(text: str) -> frozenset[str]:
    """The items of a list separated by spaces."""
    return frozenset(text.split())


def paired(text: str) -> dict[str, str]:
    """A list such as "长:chang2 行:xing2" as a mapping."""
    return {key: value for key, _, value in (item.partition(":") for item in text.split())}
