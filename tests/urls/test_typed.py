import pytest

from tshol.urls.typed import split_addresses


@pytest.mark.parametrize(
    "pasted",
    [
        "a.example\r\n\r\nhttps://b.example/x,y.html\n",
        "a.example, https://b.example/x,y.html",
        "a.example;https://b.example/x,y.html;",
        "a.example，https://b.example/x,y.html",
        "\ta.example\u3000https://b.example/x,y.html",
    ],
)
def test_addresses_are_split_as_people_paste_them(pasted):
    assert split_addresses(pasted) == ["a.example", "https://b.example/x,y.html"]
    assert split_addresses("a.example,b.example") == ["a.example", "b.example"]
