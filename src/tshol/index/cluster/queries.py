"""Plans in OpenSearch's query language."""

from collections.abc import Sequence
from typing import Any

from tshol.index.plan import Combined, Constant, Days, Ids, Phrase, Plan, Regex, Term, Terms, Within

_MOST_TERMS = 65_536
"""OpenSearch's limit for one `terms` query."""


def _any_value(field: str, values: Sequence[int | str]) -> dict[str, Any]:
    if len(values) <= _MOST_TERMS:
        return {"terms": {field: values}}
    starts = range(0, len(values), _MOST_TERMS)
    return {"bool": {"should": [_any_value(field, values[at : at + _MOST_TERMS]) for at in starts]}}


def translate(plan: Plan) -> dict[str, Any]:
    if isinstance(plan, Term):
        return {"term": {plan.field: {"value": plan.term, "boost": plan.boost}}}
    if isinstance(plan, Phrase):
        return {"match_phrase": {plan.field: {"query": " ".join(plan.terms), "boost": plan.boost}}}
    if isinstance(plan, Combined):
        if not plan.must and not plan.should:
            return {"match_none": {}}  # A bool query like this would match every page.
        clauses: dict[str, Any] = {
            name: [translate(part) for part in parts]
            for name in ("must", "should", "must_not")
            if (parts := getattr(plan, name))
        }
        if plan.minimum_should:
            clauses["minimum_should_match"] = plan.minimum_should
        return {"bool": clauses}
    if isinstance(plan, Constant):
        return {"constant_score": {"filter": translate(plan.plan), "boost": plan.score}}
    if isinstance(plan, Days):
        return {"range": {"day": {"gte": plan.first, "lte": plan.last}}}
    if isinstance(plan, Ids):
        return _any_value(plan.field, plan.ids)
    if isinstance(plan, Terms):
        return _any_value(plan.field, plan.terms)
    if isinstance(plan, Regex):
        return {"regexp": {plan.field: {"value": plan.pattern, "flags": "NONE"}}}
    if isinstance(plan, Within):
        sides = [
            {"span_or": {"clauses": [{"span_term": {plan.field: term}} for term in terms]}}
            for terms in (plan.firsts, plan.seconds)
        ]
        return {"span_near": {"clauses": sides, "slop": plan.gap, "in_order": True}}
    return {"terms": {"group": plan.groups}}
