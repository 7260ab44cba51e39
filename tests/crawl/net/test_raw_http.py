import asyncio
import io
import random
from contextlib import suppress
from types import SimpleNamespace

from tests.support.mutations import ANSWERS, TEXT, mutated
from tshol.crawl.net.answer_reader import AnswerReader
from tshol.crawl.net.raw_http import Connection, read_answer
from tshol.crawl.net.response import FetchError


async def fed(answer):
    sent, reader = io.BytesIO(answer), AnswerReader("https://a.example/", 1000, 30)
    async with reader.deadline:
        await read_answer(Connection(SimpleNamespace(recv=lambda _: sent.read(50))), reader)
    return reader.result(None)


def test_a_mutated_answer_is_read_or_refused():
    async def read_all():
        chance = random.Random(1)
        assert (await fed(ANSWERS[0])).header("X-Robots-Tag") == "a, noarchive"
        assert (await fed(ANSWERS[1])).body.endswith(TEXT.encode())
        for answer in ANSWERS * 300:
            with suppress(FetchError):
                response = await fed(mutated(answer, chance))
                response.redirect()
                assert len(response.body) <= 1000 and response.content_type.isascii()

    asyncio.run(read_all())
