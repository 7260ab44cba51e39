"""Model-written pages and PDFs for the extraction tests."""

from tshol.extract.document import extract_document

URL = "http://bod.example/news/story.html"
HEADLINE = "ལྷ་སར་དཔེ་མཛོད་ཁང་གསར་པ་སྒོ་ཕྱེས།"
SITE = "གངས་རིའི་འོད་སྣང་།"
PARAGRAPHS = [
    "ལྷ་ས་གྲོང་ཁྱེར་དུ་དཔེ་མཛོད་ཁང་གསར་པ་ཞིག་སྒོ་ཕྱེས་པ་དང་། དེའི་ནང་བོད་ཡིག་གི་དཔེ་དེབ་ཁྲི་གསུམ་ལྷག་ཡོད་པ་རེད།",
    "སློབ་མ་རྣམས་ཀྱིས་ཉིན་རེ་བཞིན་དེར་ཡོང་ནས་དཔེ་ཀློག་བྱེད་ཀྱི་ཡོད་ཅིང་། དགེ་རྒན་ཚོས་ཀྱང་རོགས་རམ་གནང་གི་འདུག",
    "ལོ་རྗེས་མར་གྲོང་གསེབ་ཁག་ཏུ་ཡན་ལག་དཔེ་མཛོད་ཁང་བཅུ་འཛུགས་རྒྱུའི་འཆར་གཞི་ཡོད་ཅེས་འགན་འཛིན་གྱིས་བཤད།",
]
TEXT = "\n\n".join(PARAGRAPHS)
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
MENU_ITEMS = ["མདུན་ངོས།", "གསར་འགྱུར།", "རིག་གནས།", "ཤེས་ཡོན།", "ང་ཚོའི་སྐོར།"]
MENU = " | ".join(f'<a href="/c{n}/">{item}</a>' for n, item in enumerate(MENU_ITEMS))
CHINESE = (
    "拉萨市新建的图书馆今天正式开放，馆内藏有各类图书三万多册，学生们每天都可以来这里读书学习。"
)


def extract(markup, *, encoding="utf-8", url=URL, **options):
    return extract_document(markup.encode(encoding), url, "text/html", **options)


def make_pdf(lines, title=""):
    """A one-page PDF whose font says that its glyphs stand for the characters of `lines`."""
    codes = {letter: code for code, letter in enumerate(sorted(set("".join(lines))), 33)}
    pairs = "".join(f"<{code:02X}> <{ord(letter):04X}>\n" for letter, code in codes.items())
    to_unicode = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange\n"
        f"{len(codes)} beginbfchar\n{pairs}endbfchar endcmap"
    )
    shown = "".join(f"<{bytes(map(codes.get, line)).hex()}> Tj T*\n" for line in lines)
    streams = [f"BT /F 4 Tf 12 TL 20 800 Td\n{shown}ET", to_unicode]
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 6 0 R"
        " /Resources << /Font << /F 4 0 R >> >> >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 7 0 R >>",
        f"<< /Title <FEFF{title.encode('utf-16-be').hex()}> /CreationDate (D:20170622090000Z) >>",
        *(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream" for stream in streams),
    ]
    pdf, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer << /Size 8 /Root 1 0 R /Info 5 0 R >>\nstartxref\n{len(pdf)}\n%%EOF\n"
    return f"{pdf}xref\n0 8\n{table}{trailer}".encode()
