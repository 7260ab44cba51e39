"""Of an archive's pages, only those in the site's languages are kept. A volume is kept whole."""

from collections.abc import Container

from tshol.extract.extracted import Extracted


def keep_languages(file: Extracted, languages: Container[str]) -> None:
    if not file.parts or "work" in file.parts[-1].document.fields:
        return
    kept = tuple(part for part in file.parts if part.document.language in languages)
    if not kept:
        file.language = file.parts[0].document.language
        return
    if left_out := len(file.parts) - len(kept):
        file.omissions += (f"pages in a language that is not kept ({left_out:,})",)
    file.parts, file.language = kept, kept[0].document.language
