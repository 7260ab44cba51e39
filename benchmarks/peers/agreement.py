"""Whether the two engines find the same pages and rank them as well, on the news."""

from statistics import fmean

from benchmarks import corpus
from benchmarks.headlines import headline_ndcg, tibetan, untitled_news
from benchmarks.peers import ours
from benchmarks.peers.bench import Bench
from benchmarks.peers.report import note
from tshol.index.factory import embedded_engine, open_engine
from tshol.search.searcher import Searcher
from tshol.settings import load_settings

_SHARDS = 3
_PHRASES = 300
_DEADLINE_SECONDS = 60
_MOST_DIFFERENCE = 0.01


def compare(bench: Bench) -> None:
    news = untitled_news(bench.asked.data_dir)
    path, data, url = bench.scratch / "news.jsonl", bench.scratch / "news", bench.peer.node.url
    corpus.write_lines(path, news)
    ours.command("import", path, "--data", data)
    (data / "tshol.toml").write_text(f"[opensearch]\nshards = {_SHARDS}\n")
    ours.command("index", "--data", data, "--opensearch", url)
    settings = load_settings(data, opensearch=url)
    engines = embedded_engine(settings), open_engine(settings)
    searchers = [Searcher(engine, _DEADLINE_SECONDS) for engine in engines]
    print(f"\nThe embedded engine and a cluster of {_SHARDS} shards")

    rng = bench.rng("agreement")
    differing = [
        phrase
        for phrase in corpus.sample_phrases(news, rng, _PHRASES)
        if len({frozenset(page.url for page in s.matching_pages(phrase)) for s in searchers}) > 1
    ]
    note(f"exact hits differ for {len(differing)} of {_PHRASES} phrases {' '.join(differing)}")

    headlines = tibetan(bench.asked.data_dir)
    headlines = rng.sample(headlines, min(len(headlines), bench.asked.queries))
    embedded, cluster = (
        fmean(headline_ndcg(searcher, line) for line in headlines) for searcher in searchers
    )
    verdict = "MISSED" if differing or abs(embedded - cluster) > _MOST_DIFFERENCE else "met"
    note(f"nDCG@10 on {len(headlines):,} headlines: {embedded:.4f} and {cluster:.4f}")
    note(f"target: no differing hits, and nDCG within {_MOST_DIFFERENCE}: {verdict}")
    bench.peer.ask("DELETE", f"/{engines[1].describe()['prefix']}-*")
