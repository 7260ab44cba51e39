"""The printed table."""


def note(text: str) -> None:
    print(f"  {text}", flush=True)


def heading(title: str, ours: str = "tshol", theirs: str = "OpenSearch") -> None:
    print(f"\n{title:<44}{ours:>15}{theirs:>15}{'ratio':>9}  target", flush=True)


def _figure(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 else 2}f} {unit}"


def row(
    name: str,
    ours: float,
    theirs: float,
    unit: str,
    target: float | None = None,
    *,
    more_is_better: bool = False,
) -> None:
    """The ratio is how many times better the first figure is."""
    ratio = ours / theirs if more_is_better else theirs / ours
    verdict = f"{target:.3g}x {'met' if ratio >= target else 'MISSED'}" if target else ""
    figures = f"{_figure(ours, unit):>15}{_figure(theirs, unit):>15}{ratio:>8.2f}x"
    print(f"  {name:<42}{figures}  {verdict}".rstrip(), flush=True)
