"""What each form of the console does. An action returns the notice to show afterwards."""

import re
from collections.abc import Callable
from functools import partial

from tshol.child_process import StillRunningError
from tshol.collection import Collection
from tshol.crawl.admin import sites
from tshol.errors import TsholError
from tshol.index.engine import Generation
from tshol.urls.typed import split_addresses
from tshol.vocabulary import edit
from tshol.vocabulary.csv_file import import_vocabulary
from tshol.web.console.forms import Form

SKIPPED_ROWS_SHOWN = 5
WAIT_SECONDS = 20
_STILL_RUNNING = "The work goes on in the background; Generations shows when it is done."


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
    goes_on = sites.what_goes_on(collection.store, collection.settings.crawl, site)
    return " ".join([f"Removed {site.url}. Its stored pages stay searchable.", *goes_on])


def _fetch(collection: Collection, form: Form) -> str:
    try:
        found = collection.fetch_in_child(form["url"], wait=WAIT_SECONDS)
    except StillRunningError:
        return "The page is still being read. Reload this to see what became of it."
    return f"{found.url}: {found.reason}"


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


def _publishing_notice(publish: Callable[[], Generation | None], collection: Collection) -> str:
    try:
        if generation := publish():
            return f"Published generation {generation.number}."
    except StillRunningError:
        return _STILL_RUNNING
    if collection.publishing_paused:
        return "Readers will see it when you publish; a rollback has paused publishing."
    return "Readers see everything in the store."


def _publish_change(collection: Collection) -> str:
    return _publishing_notice(partial(collection.publish_edit, wait=WAIT_SECONDS), collection)


def _publish(collection: Collection, form: Form) -> str:
    return _publishing_notice(partial(collection.publish_in_child, wait=WAIT_SECONDS), collection)


def _roll_back(collection: Collection, form: Form) -> str:
    if not re.fullmatch("[0-9]{1,12}", form["number"]):
        raise TsholError("Choose a generation by its number.")
    try:
        live = collection.rollback_in_child(int(form["number"]), wait=WAIT_SECONDS)
    except StillRunningError:
        return _STILL_RUNNING
    return f"Generation {live.number} is live."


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
    "explain": {"fetch": _fetch},
    "vocabulary": {"add": _add_term, "remove": _remove_term, "import": _import_terms},
    "generations": {"publish": _publish, "rollback": _roll_back},
}
