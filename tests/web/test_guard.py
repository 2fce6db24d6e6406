import pytest

from edamame.web import limits
from tests.web.serving import Site

TOKEN = "a-token-of-some-length"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_is_refused(site, headers):
    assert site.http.post("/api/games", json={}, headers=headers).status_code == 403
    assert site.http.get("/api/games").json()["games"] == []


def test_the_page_itself_is_answered_and_may_load_nothing_from_outside(site):
    assert site.http.post("/api/games", json={}, headers={"Origin": site.url}).is_success
    page = site.http.get("/", headers={"Host": f"localhost:{site.port}"})
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_with_a_token_nothing_is_answered_without_it(tmp_path):
    with Site(tmp_path, token=TOKEN) as site:
        for path in ("/", "/api/status", "/static/js/main.js", "/?token=wrong"):
            assert site.http.get(path).status_code == 401
        assert site.http.get("/api/status", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
        assert site.http.get(f"/?token={TOKEN}").headers["Location"] == "/"
        assert site.http.get("/api/status").is_success  # by the cookie


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused_with_the_limit(site, chunked):
    body = b" " * (limits.REQUEST_BYTES + 1)
    answer = site.http.post("/api/games", content=iter([body]) if chunked else body)
    assert (answer.status_code, "64 kB" in answer.json()["error"]) == (413, True)


def test_open_games_have_a_limit(site, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_GAMES", 2)
    first, _ = site.deal(), site.deal()
    assert "2 unfinished games" in site.http.post("/api/games", json={}).json()["error"]
    site.http.delete(f"/api/games/{first['id']}")
    assert site.http.post("/api/games", json={}).is_success


@pytest.mark.parametrize(
    ("words", "cause"),
    [(3, "needs 25"), (limits.WORDS_IN_A_LIST + 1, "10,000")],
)
def test_a_word_list_has_limits(site, words, cause):
    letters = str.maketrans("0123456789", "abcdefghij")
    text = "\n".join(f"word{number}".translate(letters) for number in range(words))
    assert cause in site.http.post("/api/wordlists?name=mine", content=text).json()["error"]
