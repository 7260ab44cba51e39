"""What each form of the console does. An action returns what to show afterwards."""

import re
import secrets
from collections.abc import Callable
from functools import partial

from tshol.collection import Collection
from tshol.crawl.admin import sites, sites_csv
from tshol.errors import TsholError
from tshol.maintenance import tables
from tshol.maintenance.uploads import Batch, clean_path, uploaded_within
from tshol.settings import Settings
from tshol.store import removals
from tshol.store import vocabulary as stored_vocabulary
from tshol.store.crawl.ranges import all_ranges
from tshol.store.crawl.sites import mark_changed
from tshol.urls.typed import split_addresses, typed_url
from tshol.vocabulary import edit, undo
from tshol.web.console import tasks
from tshol.web.console.forms import Form
from tshol.web.console.jobs import Task, find_job, start_job
from tshol.web.console.reports import M, Message, Report, cause, offer, report, warn

Action = Callable[[Collection, Form], Report]


def _started(collection: Collection, title: Message, task: Task) -> Report:
    return report(job=start_job(collection.settings, title, task))


def _number(form: Form, name: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", form[name]):
        raise TsholError("This form is out of date. Try again.")
    return int(form[name])


def receive_piece(settings: Settings, form: Form) -> None:
    """The page's script sends files ahead of their form, in pieces."""
    piece = form.files[0][1] if form.files else b""
    batch = Batch(settings.directory, form["batch"])
    batch.write(form["name"], _number(form, "offset"), piece)


def _batch(collection: Collection, form: Form) -> Batch:
    """The form's files, whether they came ahead of it or in it. There is at least one."""
    batch = Batch(collection.settings.directory, form["batch"] or secrets.token_hex(16))
    for name, content in form.files:
        batch.write(name, 0, content)
    batch.files()
    return batch


def _sites_added(collection: Collection, urls: list[str], new: int) -> Report:
    told = report(M("Sites added: %(count)s.", count=new))
    if len(urls) > new:
        told["lines"].append(M("Known already: %(count)s.", count=len(urls) - new))
    for url in urls:
        if removals.is_removed(collection.store, url):
            warn(told, M("%(url)s is kept out from now on.", url=url))
            offer(told, M("Allow again"), "removed", action="allow", url=url)
    return told


def _add_sites(collection: Collection, form: Form) -> Report:
    addresses = split_addresses(form["addresses"] or form["url"])
    if not addresses:
        raise TsholError("Give at least one address.")
    added = sites.add_sites(collection.store, [(address, None) for address in addresses])
    return _sites_added(collection, [site.url for site, _ in added], sum(new for _, new in added))


def _add_listed(collection: Collection, listed: list[sites_csv.ListedSite]) -> Report:
    if not listed:
        raise TsholError("Give at least one address.")
    new = sites_csv.import_sites(collection.store, listed)
    return _sites_added(collection, [site.url for site in listed], new)


def _import_sites(collection: Collection, form: Form) -> Report:
    batch = _batch(collection, form)
    try:
        file = batch.files()[0]
        listed, ignored = sites_csv.read_site_list(file, all_ranges(collection.store), file.name)
    finally:
        batch.discard()
    told = _add_listed(collection, listed)
    if ignored:
        warn(told, tasks.ignored_columns(ignored))
    return told


def _add_starter_sites(collection: Collection, form: Form) -> Report:
    return _add_listed(collection, sites_csv.starter_list())


def _set_options(collection: Collection, form: Form) -> Report:
    site = sites.find_site(collection.store, form["url"])
    options = sites_csv.options_in({name: form[name] for name in form.fields})
    sites.add_site(collection.store, site.url, options)
    return report(M("Saved %(name)s.", name=site.url))


def _pause(collection: Collection, form: Form) -> Report:
    return report(
        M("Paused %(url)s", url=sites.set_paused(collection.store, form["url"], True).url)
    )


def _resume(collection: Collection, form: Form) -> Report:
    site = sites.set_paused(collection.store, form["url"], False)
    return report(M("Resumed %(url)s", url=site.url))


def _remove_site(collection: Collection, form: Form) -> Report:
    site = sites.remove_site(collection.store, form["url"])
    goes_on = sites.what_goes_on(collection.store, collection.settings.crawl, site)
    removed = M("Removed %(name)s.", name=site.url)
    return report(removed, M("Its stored pages stay searchable."), *map(cause, goes_on))


def _approve(collection: Collection, form: Form) -> Report:
    return _sites_added(collection, [sites.approve_candidate(collection.store, form["url"]).url], 1)


def _reject(collection: Collection, form: Form) -> Report:
    sites.reject_candidate(collection.store, form["url"])
    told = report(M("Rejected %(url)s", url=form["url"]))
    offer(told, M("Undo"), "sites", action="reconsider", url=form["url"])
    return told


def _reconsider(collection: Collection, form: Form) -> Report:
    sites.reconsider_candidate(collection.store, form["url"])
    return report(M("%(url)s is no longer rejected.", url=form["url"]))


def _confirm_losses(collection: Collection, form: Form) -> Report:
    url = sites.find_site(collection.store, form["url"]).url
    return _started(collection, M("Accept the changes"), partial(tasks.confirm_losses, address=url))


def _fetch(collection: Collection, form: Form) -> Report:
    return _started(collection, M("Fetch now"), partial(tasks.fetch, address=form["url"]))


def _crawl(collection: Collection, form: Form) -> Report:
    return report(job=start_job(collection.settings, M("Crawl now"), tasks.crawl, can_stop=True))


def _publishing(collection: Collection, line: Message, *, can_undo: bool = True) -> Report:
    told = _started(collection, M("Publishing"), tasks.publish_edit)
    told["lines"].append(line)
    if can_undo:
        version = str(stored_vocabulary.version(collection.store))
        offer(told, M("Undo"), "vocabulary", action="undo", version=version)
    return told


def _add_term(collection: Collection, form: Form) -> Report:
    names = {kind.value: [form[kind]] for kind in edit.OTHER_KINDS}
    if not edit.add_term(collection.store, form["term"], names):
        warn(told := report(), M("Nothing in it was new."))
        return told
    return _publishing(
        collection, M("Saved %(name)s.", name=undo.steps(collection.store)[-1].subject)
    )


def _remove_term(collection: Collection, form: Form) -> Report:
    edit.remove_term(collection.store, form["term"], [form["name"]] if form["name"] else [])
    return _publishing(collection, M("Removed %(name)s.", name=form["name"] or form["term"]))


def _undo_edit(collection: Collection, form: Form) -> Report:
    subject = undo.undo(collection.store, _number(form, "version"))
    return _publishing(collection, M("Undone: %(name)s", name=subject), can_undo=False)


def _import_terms(collection: Collection, form: Form) -> Report:
    folder, title = _batch(collection, form).folder, M("Vocabulary")
    return report(job=start_job(collection.settings, title, tasks.import_terms, files=folder))


def _upload(collection: Collection, form: Form) -> Report:
    shelf = form["shelf"] and str(clean_path(form["shelf"]))
    base_url = form["base_url"] and typed_url(form["base_url"])
    task = partial(tasks.import_documents, shelf=shelf, base_url=base_url)
    folder, title = _batch(collection, form).folder, M("Upload documents")
    return report(job=start_job(collection.settings, title, task, files=folder, can_stop=True))


def _undo_upload(collection: Collection, form: Form) -> Report:
    job = find_job(collection.settings.directory, form["job"])
    if not (job and job.read("changes")):
        raise TsholError("This form is out of date. Try again.")
    return _started(collection, M("Undo"), partial(tasks.undo_upload, upload=job))


def _erase_uploaded(collection: Collection, form: Form) -> Report:
    urls = [
        row.url for row in uploaded_within(str(clean_path(form["within"]))).part(collection.store)
    ]
    return _started(collection, M("Take out of search"), partial(tasks.take_back, urls=urls))


def _erase(collection: Collection, form: Form) -> Report:
    task = partial(
        tasks.remove,
        address=form["url"],
        whole_site=bool(form["whole_site"]),
        subdomains=bool(form["subdomains"]),
        copies=bool(form["copies"]),
    )
    return _started(collection, M("Take out of search"), task)


def _allow(collection: Collection, form: Form) -> Report:
    url = collection.allow_again(form["url"])
    return report(M("%(url)s may be stored again. Fetch, add or upload it anew.", url=url))


def _revert(collection: Collection, form: Form) -> Report:
    task = partial(tasks.revert, address=form["url"], sha256=form["version"])
    return _started(collection, M("Put back"), task)


def _revert_site(collection: Collection, form: Form) -> Report:
    from tshol.maintenance.history import moment_of

    moment, unhide = moment_of(form["day"]), bool(form["unhide"])
    task = partial(tasks.revert_site, address=form["url"], moment=moment, unhide=unhide)
    return _started(collection, M("Put back"), task)


def _check(collection: Collection, form: Form) -> Report:
    repair = form["action"] == "repair"
    title = M("Repair") if repair else M("Check for damage")
    return _started(collection, title, partial(tasks.check, repair=repair))


def _reextract(collection: Collection, form: Form) -> Report:
    task = partial(tasks.reextract, site_url=typed_url(form["url"]) if form["url"] else None)
    return _started(collection, M("Read stored pages again"), task)


def _tables_changed(line: Message) -> Report:
    told = report(line, M("Stored pages change when they are read again."))
    offer(told, M("Read stored pages again"), "encodings", action="reextract")
    return told


def _add_tables(collection: Collection, form: Form) -> Report:
    batch = _batch(collection, form)
    try:
        files = batch.files()
        tables.add_tables(collection.settings.directory, files, for_fonts=form["kind"] == "font")
    finally:
        batch.discard()
    mark_changed(collection.store)  # A running crawl then loads the tables.
    return _tables_changed(M("Saved %(name)s.", name=", ".join(file.name for file in files)))


def _remove_table(collection: Collection, form: Form) -> Report:
    tables.remove_table(collection.settings.directory, form["name"])
    mark_changed(collection.store)
    return _tables_changed(M("Removed %(name)s.", name=form["name"]))


def _publish(collection: Collection, form: Form) -> Report:
    task = partial(tasks.publish, rebuild=form["action"] == "rebuild")
    return _started(collection, M("Publishing"), task)


def _roll_back(collection: Collection, form: Form) -> Report:
    task = partial(tasks.roll_back, number=_number(form, "number"))
    return _started(collection, M("Generations"), task)


def _stop(collection: Collection, form: Form) -> Report:
    if job := find_job(collection.settings.directory, form["job"]):
        job.stop()
    return report(job=form["job"])


ACTIONS: dict[str, dict[str, Action]] = {
    "sites": {
        "add": _add_sites,
        "import": _import_sites,
        "starter": _add_starter_sites,
        "pause": _pause,
        "resume": _resume,
        "remove": _remove_site,
        "approve": _approve,
        "reject": _reject,
        "reconsider": _reconsider,
        "confirm": _confirm_losses,
    },
    "site": {"options": _set_options, "revert": _revert_site, "reextract": _reextract},
    "overview": {"crawl": _crawl},
    "documents": {"upload": _upload, "undo": _undo_upload, "erase": _erase_uploaded},
    "pages": {"check": _check, "repair": _check, "confirm": _confirm_losses},
    "removed": {"erase": _erase, "allow": _allow},
    "explain": {
        "fetch": _fetch,
        "add": _add_sites,
        "resume": _resume,
        "confirm": _confirm_losses,
        "publish": _publish,
        "allow": _allow,
        "repair": _check,
        "revert": _revert,
    },
    "encodings": {"add": _add_tables, "remove": _remove_table, "reextract": _reextract},
    "vocabulary": {
        "add": _add_term,
        "remove": _remove_term,
        "import": _import_terms,
        "undo": _undo_edit,
    },
    "generations": {"publish": _publish, "rebuild": _publish, "rollback": _roll_back},
    "jobs": {"stop": _stop},
}
