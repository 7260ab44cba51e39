"""A small collection for the site's tests, a real server on it, and a client."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode, urljoin

import urllib3
from selectolax.lexbor import LexborHTMLParser

from tshol.cli.commands.serve import with_server
from tshol.settings import load_settings
from tshol.web.server.supervisor import serving

_CONNECTIONS = urllib3.PoolManager()
PASSWORD = "correct horse battery"
MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'
FESTIVAL = (
    "ལོ་ལྟར་དབྱར་ཁ་ལྷ་སར་ཞོ་སྟོན་དུས་ཆེན་སྲུང་བརྩི་བྱེད། ཞོགས་པ་སྔ་པོ་འབྲས་སྤུངས་དགོན་པར་གོས་སྐུ་ཆེན་མོ་"
    "མཇལ་ཁ་ཡོད།\nཉིན་གུང་ནོར་བུ་གླིང་གར་ཨ་ལྕེ་ལྷ་མོ་འཁྲབ་སྟོན་བྱེད་ཅིང་། མི་མང་གིས་ཞོ་འཐུང་ཞིང་གླིང་ག་གཏོང་། "
    "ཞོ་སྟོན་གྱི་སྐབས་སུ་ཡུལ་སྐོར་བ་མང་པོ་ཡོང་གི་ཡོད།\nབཀྲ་ཤིས་བདེ་ལེགས། །ཞོ་སྟོན་ལ་དགའ་བསུ་ཞུ། །"
)
_SUBJECTS = "དགོན་པ སློབ་གྲྭ སྨན་ཁང ཁྲོམ་ར ཟམ་པ གླིང་ག དཔེ་མཛོད ཟ་ཁང ལམ་ཆེན ཕོ་བྲང གཙང་པོ རི་བོ".split()
PAGES = [
    {
        "url": "https://news.example/shoton",
        "title": "ཞོ་སྟོན་དུས་ཆེན།",
        "text": FESTIVAL,
        "date": "2023-08-16",
    },
    {
        "url": "https://blog.example/repost",
        "title": "ཞོ་སྟོན་དུས་ཆེན།",
        "text": FESTIVAL,
        "date": "2023-08-15",
    },
    {
        "url": "https://news.example/private",
        "title": "གསང་བ།",
        "text": "གཡག་དང་འབྲི།",
        "noarchive": True,
    },
    {"url": "javascript:alert(3)", "title": MARKUP, "text": f"markup {MARKUP} \x01 ]]> end"},
    {"url": "file:///home/librarian/saved/tea.html", "title": "", "text": "ཇ་སྲུབ་མ་ཞིམ་པོ།"},
    {
        "url": "https://zh.example/" + "long" * 80,
        "title": "拉萨的夏天",
        "text": "拉萨的夏天很凉快。" + "w" * 300,
        "language": "other",
    },
    *(
        {
            "url": f"https://{'news' if n % 3 else 'library'}.example/lhasa/{n}",
            "title": f"ལྷ་སའི་{subject}།",
            "text": f"ལྷ་ས་ན་{subject}་{n}་ཡོད། " + " ".join(str(n * 7919 + k) for k in range(9)),
            "date": f"{2010 + n}-03-01",
        }
        for n, subject in enumerate(_SUBJECTS)
    ),
]


class Client:
    """Follows no redirect, and keeps one cookie."""

    def __init__(self, url):
        self.url = url
        self.cookie = ""

    def request(self, method, path, headers=None, **options):
        headers = {"Accept-Language": "en", "Cookie": self.cookie, **(headers or {})}
        response = _CONNECTIONS.request(
            method, urljoin(self.url, path), headers=headers, retries=False, timeout=120, **options
        )
        if "Set-Cookie" in response.headers:
            self.cookie = response.headers["Set-Cookie"].partition(";")[0]
        return response

    def get(self, path, /, headers=None, **parameters):
        query = f"?{urlencode(parameters)}" if parameters else ""
        return self.request("GET", path + query, headers)

    def post(self, path, /, headers=None, **fields):
        return self.request("POST", path, headers, fields=fields, encode_multipart="file" in fields)

    def page(self, path, /, **parameters):
        return parse(self.get(path, **parameters))

    def hit(self, query):
        return self.get("/api/search", q=query).json()["hits"][0]

    def sign_in(self):
        assert self.post("/console/sign-in", password=PASSWORD).status == 303
        self.token = re.search(r'name="token" value="(\w+)"', self.get("/console").data.decode())[1]
        return self

    def submit(self, page, action, **fields):
        """Send a console form. Returns the page that the operator then sees."""
        response = self.post(f"/console/{page}", token=self.token, action=action, **fields)
        return self.page(f"/console/{page}") if response.status == 303 else parse(response)


def parse(response):
    return LexborHTMLParser(response.data.decode())


def texts(page, selector):
    return [" ".join(node.text().split()) for node in page.css(selector)]


def link(page, label):
    """Where the first link that starts with this text leads."""
    return next(a.attrs["href"] for a in page.css("a") if a.text().strip().startswith(label))


@contextmanager
def served(source, **server):
    """A client of a real server. `source` is a data directory or its settings."""
    settings = source if hasattr(source, "server") else load_settings(source)
    with serving(with_server(settings, **{"port": 0, "workers": 1, **server})) as url:
        yield Client(url)
