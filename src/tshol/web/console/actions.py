"""What each form of the console does. An action returns the notice to show afterwards."""

import re
from collections.abc import Callable

from tshol.collection import Collection
from tshol.crawl.admin import sites
from tshol.errors import TsholError
from tshol.vocabulary import edit
from tshol.vocabulary.csv_file import import_vocabulary
from tshol.web.console import jobs
from tshol.web.console.forms import Form

SKIPPED_ROWS_SHOWN = 5
_BETWEEN_ADDRESSES = re.compile(r"[\s，；、]|[,;](?=https?://)")


def split_addresses(pasted: str) -> list[str]:
    """Inside a path, a comma or a semicolon is part of the address."""
    found = []
    for piece in _BETWEEN_ADDRESSES.split(pasted):
        has_path = "/" in piece.replace("://", "", 1).rstrip("/,;")
        found += [piece.strip(",;")] if has_path else re.split("[,;]", piece)
    return list(filter(None, found))


def _add_sites(collection: Collection, form: Form) -> str:
    addresses = split_addresses(form["addresses"])
    if not addresses:
        raise TsholError("Give at least one address.")
    added = sites.add_sites(collection.store, [(address, None) for address in addresses])
    new = sum(is_new for _, is_new in added)
    known = len(added) - new
    return f"Sites added: {new}." + (f" Known already: {known}." if known else "")


def _pause(collection: Collection, form: Form) -> str:
    return f"Paused {sites.set_paused(collection.store, form['url'], True).url}"


def _resume(collection: Collection, form: Form) -> str:
    return f"Resumed {sites.set_paused(collection.store, form['url'], False).url}"


def _remove_site(collection: Collection, form: Form) -> str:
    site = sites.remove_site(collection.store, form["url"])
    return f"Removed {site.url}. Its stored pages stay searchable."


def _approve(collection: Collection, form: Form) -> str:
    return f"Added {sites.approve_candidate(collection.store, form['url']).url}"


def _reject(collection: Collection, form: Form) -> str:
    sites.reject_candidate(collection.store, form["url"])
    return f"Rejected {form['url']}"


def _confirm_losses(collection: Collection, form: Form) -> str:
    count = sites.confirm_losses(collection.store, collection.settings.crawl, form["url"])
    return f"Pages accepted as gone: {count:,}. {_publish_change(collection)}"


def _add_term(collection: Collection, form: Form) -> str:
    names = {kind.value: [form[kind]] for kind in edit.OTHER_KINDS}
    if not edit.add_term(collection.store, form["term"], names):
        return f"The vocabulary has {form['term']} with those names already."
    return f"Saved {form['term']}. {_publish_change(collection)}"


def _remove_term(collection: Collection, form: Form) -> str:
    edit.remove_term(collection.store, form["term"], [form["name"]] if form["name"] else [])
    return f"Removed {form['name'] or form['term']}. {_publish_change(collection)}"


def _import_terms(collection: Collection, form: Form) -> str:
    if not form.upload_name:
        raise TsholError("Choose a CSV or TSV file.")
    report = import_vocabulary(collection.store, form.upload, name=form.upload_name)
    counts = f"Rows read: {report.rows:,}. Entries changed: {report.changed:,}."
    skipped = [f"Rows skipped: {len(report.skipped):,}.", *report.skipped[:SKIPPED_ROWS_SHOWN]]
    return "\n".join([f"{counts} {_publish_change(collection)}", *(report.skipped and skipped)])


def _publish_change(collection: Collection) -> str:
    if collection.publishing_paused:
        return "Readers will see it when you publish; a rollback has paused publishing."
    return jobs.run(collection.settings, jobs.publish, True)


def _publish(collection: Collection, form: Form) -> str:
    return jobs.run(collection.settings, jobs.publish, False)


def _roll_back(collection: Collection, form: Form) -> str:
    if not re.fullmatch("[0-9]{1,12}", form["number"]):
        raise TsholError("Choose a generation by its number.")
    return jobs.run(collection.settings, jobs.roll_back, int(form["number"]))


ACTIONS: dict[str, dict[str, Callable[[Collection, Form], str]]] = {
    "sites": {
        "add": _add_sites,
        "pause": _pause,
        "resume": _resume,
        "remove": _remove_site,
        "approve": _approve,
        "reject": _reject,
        "confirm": _confirm_losses,
    },
    "vocabulary": {"add": _add_term, "remove": _remove_term, "import": _import_terms},
    "generations": {"publish": _publish, "rollback": _roll_back},
}
