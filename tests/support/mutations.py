"""Seeded damage to valid input, and small files that use most of what each reader knows."""

import gzip
import io
import re
import zipfile

from tests.support import office
from tshol.files.file_types import FileType

TOKEN = re.compile(rb"<[^<>]*>|\\?[A-Za-z]+|\d+|[\xc0-\xff][\x80-\xbf]*|.", re.DOTALL)
_ODD = [
    *b"0 -1 65536 1114112 D800 99999999999999999999 &#0; &#xD800; &#xFDD0; &x; % %00 .. /".split(),
    *(text.encode() for text in ("", "\0", "\n", "\r\n", "\ufdd0", "²", "༣", "İ", "9" * 5000)),
]


def mutated(data, chance):
    """With a few of its tags, words, numbers or bytes dropped, copied, changed or cut off."""
    tokens = TOKEN.findall(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = (chance.randrange(len(tokens) or 1) for _ in range(2))
        token, copied = b"".join(tokens[at : at + 1]), tokens[other : other + chance.randint(1, 8)]
        value = re.sub(rb'(?<==")[^"]*', lambda _: chance.choice(_ODD), token, count=1)
        tokens[at : at + 1] = chance.choice(
            [[], [token, *copied], copied, [value], [chance.choice(_ODD)], [chance.randbytes(1)]]
        )
    return b"".join(tokens[: chance.randrange(20 * len(tokens) + 1)])


def changed_file(body, change, chance):
    """In a ZIP file it is mostly a member that is changed, which the checksums then allow."""
    if not body.startswith(b"PK") or chance.random() < 0.15:
        return change(body, chance)
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    (name,) = chance.choices(list(members), map(len, members.values()))
    return office.zipped(members | {name: change(members[name], chance)}, zipfile.ZIP_STORED)


def _record(kind, block, more=""):
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <https://a.example/{len(block)}>\r\n"
        f"WARC-Date: 2020-01-02T03:04:05Z\r\nContent-Type: application/http\r\n{more}"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


TEXT = "{D1}[1a.1]རྒྱ་གར་སྐད་དུ། ཨཱརྱ། བོད་སྐད་དུ། (མདོ་,མདོའི་)བཞུགས་སོ། [1b]{D1-2}ལྷ་ས། "
_PAGE = f"<title>ཀ</title><p>{TEXT}".encode()
_PACKED = gzip.compress(_PAGE, mtime=0)
ANSWERS = [
    b"HTTP/1.1 103 Early\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
    b"X-Robots-Tag: a,\r\n noarchive\r\nContent-Length: %d\r\n\r\n%s" % (len(_PAGE), _PAGE),
    b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    b"%x;a=b\r\n%s\r\n0\r\n\r\n" % (len(_PACKED), _PACKED),
    b"HTTP/1.0 301 Moved\r\nLocation: https://a.example:80/b#c\r\nContent-Length: 0\r\n\r\n",
]
WARC = b"".join(_record("response", answer) for answer in ANSWERS) + _record(
    "revisit", b"HTTP/1.1 304 OK\r\n\r\n", "WARC-Refers-To-Date: 2019-01-02T03:04:05Z\r\n"
)
WIKITEXT = (
    f"{{{{header\n|author=ཀ\n|x={{{{lang|bo|ཁ}}}}}}}}{{{{page|3a}}}}\n== ཀ ==\n{TEXT}'''a'''\n\n"
    "* [[a|ག]] &amp; &#3904;<ref name=a>[https://a.example b]</ref>\n[[File:a.jpg|thumb|[[ང]]]]"
    "{|\n|+ ཅ\n|-\n| a || b\n|}<gallery>\na.jpg|ཆ\n</gallery><!-- c -->[[དབྱེ་བ:ཇ]][[en:A]]<br>"
)
FILES = {
    FileType.RTF: (
        r"{\rtf1\ansicpg936\deff0{\fonttbl{\f0\fcharset134 A;}{\f1\cpg1251 Dedris-a;}}"
        r"{\stylesheet{\s1 heading 1;}}{\info{\title T}{\author A}{\creatim\yr2020\mo1\dy2}}"
        rf"\pard\s1\uc1 {office.rtf_text(TEXT)}\par\plain\dbch\af1\'b2\'d8{{\f1 2R}}\cell"
        r"{\footnote a\par}{\upr{a}{\*\ud{\u-10179?\u-8704?}}}{\*\x\bin2 ab}{\v b}\~\tab}"
    ).encode(),
    FileType.DOCX: office.docx(
        office.paragraph(office.run(TEXT), office.run("2R", "Dedris-a"), style="a")
        + '<w:tbl><w:tr><w:tc><w:p><w:r><w:sym w:char="F041" w:font="S"/><w:br/>'
        '<w:footnoteReference w:id="1"/><mc:AlternateContent><mc:Choice><w:txbxContent>'
        f"{office.paragraph(office.run('ཀ'))}</w:txbxContent></mc:Choice></mc:AlternateContent>"
        "<w:altChunk/></w:r></w:p></w:tc></w:tr></w:tbl>",
        "<title>T</title><creator>A</creator><created>2020-01-02</created>",
        styles='<w:style w:styleId="a"><w:name w:val="heading 1"/><w:basedOn w:val="a"/></w:style>',
        footnotes=f'<w:footnote w:id="1">{office.paragraph(office.run("ཁ"))}</w:footnote>',
    ),
    FileType.ODT: office.odt(
        f'<text:h>ཀ</text:h><text:p>{TEXT}<text:span text:style-name="a">2R</text:span><text:s/>'
        "<text:note><text:p>ཁ</text:p></text:note><draw:frame><draw:text-box><text:p>ག</text:p>"
        "</draw:text-box></draw:frame></text:p>",
        '<style:style style:name="a" style:parent-style-name="a">'
        '<style:text-properties style:font-name="Dedris-a"/></style:style>',
        "<dc:title>T</dc:title><meta:creation-date>2020-01-02</meta:creation-date>",
    ),
    FileType.EPUB: office.epub(
        {
            "a": '<link rel="stylesheet" href="s.css"/><h1 id="x">ཀ</h1><span title="12a" '
            f'epub:type="pagebreak"/><p>{TEXT}<a href="#n"><sup>1</sup></a><b class="c">2R</b></p>',
            "b": '<aside epub:type="footnote"><p>ཁ</p></aside><pre>a\nb</pre><br/><li>ག</li>',
        },
        '<title>T</title><creator id="c">A</creator><identifier>toh 1</identifier>',
        {"a#x": "One", "b": "Two"},
        **{"OPS/s.css": "/* a */ p .c, i { font: 12px 'Dedris-a', serif }"},
    ),
    FileType.TEI: office.tei(
        f'<div><head>ཀ</head><pb n="1a" ed="D"/><p>{TEXT}<lb n="2"/><app><lem>ཁ</lem>'
        '<rdg wit="#a">ག</rdg></app><note>ང</note><lb break="no"/>&a;<gap/>'
        '<milestone unit="text" toh="2"/><ref type="folio" cRef="F.2.a"/></p><l>ཅ</l></div>',
        '<titleStmt><title>T</title><title xml:lang="sa">S</title><author>A</author></titleStmt>'
        '<publicationStmt><date when="2020"/><idno type="toh">1</idno></publicationStmt>',
        '<!DOCTYPE TEI SYSTEM "a.dtd" [<!ENTITY a "ཆ">]>',
    ),
    FileType.MEDIAWIKI: office.wiki_dump(office.wiki_page("A b", "old", WIKITEXT)),
    FileType.WACZ: office.zipped({"datapackage.json": "{}", "archive/a.warc": WARC}),
}
