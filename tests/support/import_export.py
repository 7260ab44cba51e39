"""Running imports and exports in this process, without an index."""

import json

from tshol.exporting.filters import ExportFilter
from tshol.exporting.pipeline import export_pages
from tshol.importing.pipeline import spool_files, store_spooled
from tshol.importing.spool import Spool
from tshol.settings import load_settings
from tshol.store.database import Store

TIBETAN = "བོད་ཀྱི་རྒྱལ་ས་ལྷ་ས་ནི་གནའ་བོའི་གྲོང་ཁྱེར་ཆེན་པོ་ཞིག་ཡིན། དེར་དགོན་པ་མང་པོ་ཡོད།"


def no_progress(done, total):
    pass


def import_into(directory, *paths, **options):
    with Spool(directory) as spool:
        report = spool_files(paths, spool, no_progress, **options)
        with Store(directory) as store:
            store_spooled(spool, store, report, no_progress)
    return report


def export_to(directory, output, **conditions):
    selection = ExportFilter.parse(load_settings(directory), **conditions)
    export_pages(directory, selection, output, None, no_progress)
    return output


def exported(directory, **conditions):
    output = export_to(directory, directory.with_name("exported.jsonl"), **conditions)
    return [json.loads(line) for line in output.read_bytes().splitlines()]


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def html(title="ལྷ་ས", text=TIBETAN, head=""):
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><article><p>{text}</p></article></body></html>"
    )
