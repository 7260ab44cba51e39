from itertools import product

import pytest

from tshol.index.tags import site_filter, site_tags
from tshol.urls.same_site import ALIAS_PREFIXES, host_of, in_domains, is_within, site_key, url_key


@pytest.mark.parametrize(("one", "other"), list(product(ALIAS_PREFIXES, repeat=2)))
def test_the_crawler_removals_and_the_filter_agree_on_aliases(one, other):
    page, site = f"{one}a.example/bo/x", f"{other}a.example/bo/"
    assert host_of(page) == host_of(site) == "a.example"
    assert (url_key(page), site_key(site)) == ("a.example/bo/x", "a.example/bo")
    assert is_within(page, site)
    assert site_filter(site) in site_tags(page)[1]


@pytest.mark.parametrize(
    "url", ["a.example/bod", "a.example:81/bo/x", "m.a.example/bo/x", "a.example.org/bo/x"]
)
def test_another_folder_port_or_subdomain_is_another_site(url):
    assert not is_within(f"http://{url}", "http://a.example/bo")


def test_a_domain_is_matched_by_whole_labels():
    names = ["edu.cn", "a.b.edu.cn", "notedu.cn", "edu.cn.example"]
    assert [in_domains(name, ("edu.cn",)) for name in names] == [True, True, False, False]
