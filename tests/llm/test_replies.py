import pytest

from edamame.llm.model import Fault, Reply
from edamame.llm.refusals import Refusal
from edamame.llm.replies import RankingReply, parse, schema_of

RIGHT, WRONG = '{"ranking": ["A"]}', '{"ranking": ["B"]}'


@pytest.mark.parametrize(
    "text",
    [
        f"{WRONG} so </think> {RIGHT}",
        f"{RIGHT} <think> or {WRONG}",
        f"<THINKING>{WRONG}</THINKING>```json\n{RIGHT}\n```",
        f'{RIGHT} and {{"note": {WRONG}}} {{"ranking": [',
        '{"ranking": ["A"], "note": "<think>"}',
        '{"ranking": ["A"], "note": "two\nlines, and a <think>"}',
        'Here: {"note": "two\r\n\tlines", "ranking": ["A"]}',
        '{"a":' * 100_000 + RIGHT.replace("{", "x {"),
    ],
    ids=range(8),
)
def test_the_last_whole_answer_outside_the_reasoning_is_read(text):
    assert parse(Reply(text), RankingReply).ranking == ("A",)


def test_links_are_asked_for_as_a_list_but_may_be_missing():
    schema = schema_of(RankingReply)
    assert schema["properties"]["linked"]["type"] == "array" and "linked" in schema["required"]
    assert parse(Reply(RIGHT), RankingReply).linked is None
    assert parse(Reply('{"ranking": ["A"], "linked": []}'), RankingReply).linked == ()


@pytest.mark.parametrize("text", [f"<think>{WRONG}</think>", f"<think>{WRONG}", f"{WRONG}</think>"])
def test_reasoning_is_never_taken_for_the_answer(text):
    with pytest.raises(Fault) as caught:
        parse(Reply(text), RankingReply)
    assert caught.value.reply == text


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after": "2", "retry-after-ms": "1500"}, "", 1.5),
        ({"retry-after": "Mon, 01 Jan 2001 00:00:00 GMT"}, "", 0),
        ({"retry-after": "soon"}, "Try again in 1m2.5s.", 62.5),
        ({}, "Please try again in 20ms.", 0.02),
        ({}, "Retry after 7 seconds.", 7),
        ({}, '{"retryDelay": "12s"}', 12),
        ({"retry-after": "nan"}, "Try again later.", None),
    ],
)
def test_a_wait_is_read_in_any_form(headers, body, seconds):
    assert Refusal.read(429, headers, body, None).wait == seconds
