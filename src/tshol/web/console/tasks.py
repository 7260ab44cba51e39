"""What each job does, in its own process, and what it reports."""

import os
import signal
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from tshol import locks
from tshol.collection import Collection
from tshol.crawl.admin import sites
from tshol.index.engine import Generation
from tshol.web.console.jobs import Job, Run
from tshol.web.console.reports import (
    Item,
    M,
    Message,
    add_addresses,
    add_causes,
    add_section,
    cause,
    offer,
    report,
    warn,
)

if TYPE_CHECKING:
    from tshol.crawl.state.progress import Progress
    from tshol.maintenance.uploads import Uploaded

_NOTES_FOR_A_FILE = 5
_SKIPPED_ROWS_LISTED = 1000
_FATES = {
    "unread": M("Not imported"),
    "removed": M("Refused, as you had removed it"),
    "partial": M("Imported, with parts missing"),
    "added": M("Added"),
    "changed": M("Updated"),
    "older": M("Kept as an earlier version"),
    "unchanged": M("Unchanged"),
    "expected": M("Passed over"),
}


def _say_published(run: Run, collection: Collection, generation: Generation | None) -> None:
    if generation:
        run.report["lines"].append(M("Published generation %(number)s.", number=generation.number))
    elif collection.publishing_paused:
        warn(run.report, M("Readers will see it when you publish."))
    else:
        run.report["lines"].append(M("Readers see everything in the store."))


def _publish_edit(run: Run, collection: Collection) -> None:
    _say_published(run, collection, collection.publish_edit(run.stage(M("Publishing"))))


def publish_edit(run: Run) -> None:
    with Collection(run.settings) as collection:
        _publish_edit(run, collection)


def publish(run: Run, *, rebuild: bool) -> None:
    from tshol.store.pages import Damage

    damaged: list[Damage] = []
    with Collection(run.settings) as collection:
        progress = run.stage(M("Publishing"))
        new = collection.publish(rebuild=rebuild, progress=progress, on_damage=damaged.append)
        _say_published(run, collection, new)
    add_addresses(run.report, M("Damaged pages"), {damage.url for damage in damaged})


def roll_back(run: Run, *, number: int) -> None:
    with Collection(run.settings) as collection:
        collection.rollback(number)
    run.report["lines"].append(M("Generation %(number)s is live.", number=number))


def fetch(run: Run, *, address: str) -> None:
    with Collection(run.settings) as collection:
        run.stage(M("Fetching"))
        found = collection.fetch(address)
    run.report["lines"].append(cause(f"{found.url}: {found.reason}"))
    run.report["tone"] = "done" if found.is_in_order else "warning"


def crawl(run: Run) -> None:
    """For a server that does not crawl on schedule. It stops with that server."""
    from tshol.crawl.engine import RunOptions
    from tshol.crawl.runner import run_crawl

    server, progress, is_stopping = os.getppid(), run.stage(M("Crawling")), False

    def on_progress(counts: "Progress") -> None:
        nonlocal is_stopping
        progress(counts.pages_read, None)
        if not is_stopping and (run.job.must_stop or os.getppid() != server):
            is_stopping = True
            signal.raise_signal(signal.SIGINT)

    with Collection(run.settings) as collection:
        publish = partial(collection.publish_in_child, scheduled=True)
        summary = run_crawl(run.settings, RunOptions(), publish=publish, on_progress=on_progress)
        counts = summary.progress
        run.report["lines"].append(
            M(
                "Pages read: %(read)s. New: %(new)s. Changed: %(changed)s.",
                read=counts.pages_read,
                new=counts.added,
                changed=counts.changed,
            )
        )
        if summary.interrupted or counts.paused:
            warn(run.report, cause(counts.paused) if counts.paused else M("It was stopped."))
        rows = [Item(name="", url=p.site, notes=[cause(p.reason)]) for p in summary.problems]
        add_section(run.report, M("Sites with problems"), rows)
        _publish_edit(run, collection)


def confirm_losses(run: Run, *, address: str) -> None:
    with Collection(run.settings) as collection:
        count = sites.confirm_losses(collection.store, run.settings.crawl, address)
        run.report["lines"].append(M("Changes accepted: %(count)s.", count=count))
        _publish_edit(run, collection)


def import_terms(run: Run) -> None:
    from tshol.store.vocabulary import version
    from tshol.vocabulary.csv_file import import_vocabulary

    (file,) = run.job.files.iterdir()
    with Collection(run.settings) as collection:
        run.stage(M("Reading"))
        found = import_vocabulary(collection.store, file, name=file.name)
        run.report["lines"].append(
            M("Rows read: %(rows)s. Entries changed: %(n)s.", rows=found.rows, n=found.changed)
        )
        if found.ignored_columns:
            warn(run.report, ignored_columns(found.ignored_columns))
        if found.skipped:
            warn(run.report, M("Rows skipped: %(count)s.", count=len(found.skipped)))
            add_causes(run.report, M("Passed over"), found.skipped[:_SKIPPED_ROWS_LISTED])
        if not found.changed:
            warn(run.report, M("Nothing in it was new."))
            return
        edit = str(version(collection.store))
        offer(run.report, M("Undo"), "vocabulary", action="undo", version=edit)
        _publish_edit(run, collection)


def ignored_columns(names: list[str] | tuple[str, ...]) -> Message:
    return M("These columns were ignored: %(names)s.", names=", ".join(names))


def _fate(file: "Uploaded") -> str:
    from tshol.importing.advice import EXPECTED

    found = file.report
    problems = [*found.passed_over_files, *found.problems]
    if not (file.urls or found.revisited or found.added):
        is_expected = problems and all(problem.reason in EXPECTED for problem in problems)
        return "expected" if is_expected else "unread"
    if found.removed and found.removed == len(file.urls):
        return "removed"
    if problems or found.omissions or found.removed:
        return "partial"
    return next((f for f in ("added", "changed", "older") if getattr(found, f)), "unchanged")


def _item(file: "Uploaded") -> Item:
    found = file.report
    reasons = dict.fromkeys(p.reason for p in (*found.passed_over_files, *found.problems))
    notes = [cause(reason) for reason in reasons]
    notes += [M("Left out: %(cause)s", cause=omission.reason) for omission in found.omissions]
    del notes[_NOTES_FOR_A_FILE:]
    if file.urls and (skipped := found.skipped + found.removed):
        notes.append(M("Pages left out: %(count)s.", count=skipped))
    if len(file.urls) > 1:
        notes.append(M("Pages: %(count)s.", count=len(file.urls)))
    return Item(name=file.name, url=next(iter(file.urls), ""), notes=notes)


def import_documents(run: Run, *, shelf: str, base_url: str) -> None:
    from tshol.maintenance.uploads import import_uploads

    directory, changes = run.settings.directory, []
    by_fate: defaultdict[str, list[Item]] = defaultdict(list)
    run.stage(M("Waiting for an earlier upload"))
    try:
        with locks.hold(directory, "upload"):
            progress = run.stage(M("Reading"))
            for file in import_uploads(directory, run.job.files, shelf, base_url, progress):
                by_fate[_fate(file)].append(_item(file))
                changes += file.changes
                if run.job.must_stop:
                    warn(run.report, M("It was stopped."))
                    break
    finally:
        left_out = sum(len(by_fate[fate]) for fate in ("unread", "removed", "expected"))
        imported = sum(map(len, by_fate.values())) - left_out
        run.report["lines"].append(
            M("Files imported: %(count)s. Not imported: %(rest)s.", count=imported, rest=left_out)
        )
        for fate, heading in _FATES.items():
            is_trouble = fate in ("unread", "removed", "partial") and bool(by_fate[fate])
            is_open = is_trouble or len(by_fate[fate]) <= 10
            add_section(run.report, heading, by_fate[fate], open=is_open)
            if is_trouble or not imported:
                run.report["tone"] = "warning"
        if changes:
            run.job.write("changes", list(map(list, changes)))
            updated = sum(bool(change.before) for change in changes)
            question = M(
                "Documents to erase: %(added)s. To put back as they were: %(updated)s.",
                added=len(changes) - updated,
                updated=updated,
            )
            offer(run.report, M("Undo"), "documents", question, action="undo", job=run.job.id)
    if imported:
        publish_edit(run)


def take_back(run: Run, *, urls: list[str]) -> None:
    with Collection(run.settings) as collection:
        erased = collection.take_back(urls, run.stage(M("Erasing")))
    run.report["lines"].append(M("Pages erased: %(count)s.", count=erased))


def undo_upload(run: Run, *, upload: Job) -> None:
    from tshol.maintenance.uploads import Change, undo_changes

    with Collection(run.settings) as collection:
        changes = (Change(*row) for row in upload.read("changes") or ())
        undone = undo_changes(collection.store, changes)
    if undone.to_erase:
        take_back(run, urls=undone.to_erase)
    if undone.put_back:
        run.report["lines"].append(M("Pages put back: %(count)s.", count=len(undone.put_back)))
        publish_edit(run)
    if undone.changed_since:
        warn(run.report, M("Left as they are: %(count)s.", count=len(undone.changed_since)))
        add_addresses(run.report, M("Changed since that upload"), undone.changed_since)
    # Its button would erase the same files once they were uploaded again, and their names go too.
    upload.write("changes", [])
    upload.write("report", report(M("This upload was undone.")))


def remove(run: Run, *, address: str, whole_site: bool, subdomains: bool, copies: bool) -> None:
    from tshol.backup.create import backups_and_exports_in
    from tshol.maintenance.removal import MOST_COPIES_UNASKED, remaining

    told = run.report
    with Collection(run.settings) as collection:
        run.stage(M("Looking for copies"))
        plan = collection.plan_removal(address, whole_site=whole_site, subdomains=subdomains)
        if copies:
            plan.take_former_copies(collection.store)
        elif len(plan.retitled_copies) > MOST_COPIES_UNASKED:
            plan.spare_retitled_copies()
        progress = run.stage(M("Erasing"))
        erased = collection.erase([plan])
        if plan.whole_site:
            sites.remove_sites_within(collection.store, [plan.url, *plan.subdomains])
        told["lines"].append(M("Pages erased: %(count)s.", count=len(erased.pages)))
        told["lines"].append(M("%(url)s is kept out from now on.", url=plan.url))
        add_addresses(told, M("Erased"), erased.pages, open=False)
        add_addresses(told, M("These lost the same text, and keep the rest"), erased.trimmed)
        left = remaining(collection.store, [plan], erased.trimmed)
        similar = (*left.alike, *left.former_copies, *left.quoting)
        add_addresses(told, M("These have or had some of the text, and remain"), similar)
        add_causes(told, M("These subdomains remain"), plan.subdomains_left)
        if erased.pages:
            files = backups_and_exports_in(run.settings.directory)
            add_causes(told, M("These backups may still hold it"), files)
        offer(told, M("Allow again"), "removed", action="allow", url=plan.url)
        collection.purge(progress)


def revert(run: Run, *, address: str, sha256: str) -> None:
    from tshol.maintenance.history import Reverted, revert_page

    with Collection(run.settings) as collection:
        *_, did = revert_page(
            collection.store, address, typed_hash=sha256, moment=None, unhide=True
        )
        said = M("Pages put back: %(count)s.", count=int(did is Reverted.REVERTED))
        run.report["lines"].append(said)
        _publish_edit(run, collection)


def revert_site(run: Run, *, address: str, moment: str, unhide: bool) -> None:
    from tshol.maintenance import history

    with Collection(run.settings) as collection:
        counts = history.revert_site(collection.store, address, moment, unhide=unhide)
        put_back = counts.pop(history.Reverted.REVERTED, 0)
        run.report["lines"] += [
            M("Pages put back: %(count)s.", count=put_back),
            M("Left as they are: %(count)s.", count=counts.total()),
        ]
        _publish_edit(run, collection)


def check(run: Run, *, repair: bool) -> None:
    from tshol.maintenance.check import check as checked

    found = checked(run.settings, run.stage(M("Checking")))
    if repair and found.could_open_store and not found.is_sound:
        with Collection(run.settings) as collection:
            steps = collection.repair(found.store, run.stage(M("Publishing")))
        add_causes(run.report, M("Repairs"), steps)
        found = checked(run.settings, run.stage(M("Checking")))
    if found.is_sound:
        run.report["lines"].append(M("Nothing is damaged."))
        return
    warn(run.report, M("Damage was found."))
    rows = [Item(name="", url=d.url, notes=[cause(d.part)]) for d in found.store.damaged]
    add_section(run.report, M("Damaged pages"), rows)
    add_causes(run.report, M("Other damage"), (*found.store.faults, *found.index_faults))
    if repair or not found.could_open_store:
        warn(run.report, M("Ask whoever runs the server to restore a backup."))
    else:
        question = M("What cannot be recovered is given up.")
        offer(run.report, M("Repair"), "pages", question, action="repair")


def reextract(run: Run, *, site_url: str | None) -> None:
    from tshol.crawl.admin.reextract import reextract as extracted

    with Collection(run.settings) as collection:
        counts = extracted(collection.store, run.settings, site_url, run.stage(M("Reading")))
        run.report["lines"].append(
            M(
                "Changed: %(changed)s. Recovered: %(recovered)s. Unreadable: %(unreadable)s.",
                **{kind: counts[kind] for kind in ("changed", "recovered", "unreadable")},
            )
        )
        _publish_edit(run, collection)
