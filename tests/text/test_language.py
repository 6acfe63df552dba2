import pytest

from songform.text.language import is_language, language_name, language_of


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["THE FERRY LEFT WITHOUT US", "WE COUNTED EVERY WAVE"], "en"),
        (["Die Fähre fuhr ohne uns", "Wir zählten jede Welle"], "de"),
        (["Паром ушёл без нас", "Мы считали каждую волну"], "ru"),
        (["המעבורת יצאה בלעדינו", "ספרנו כל גל"], "he"),
        (["渡輪沒有等我們就開走了", "我們數著每一個浪"], "zh"),
        (["我哋一齊去邊度", "你唔好走住"], "zh"),
        (["船は私たちを待たなかった"], "ja"),
        (["배는 우리 없이 떠났어"], "ko"),
        (["Row\x00me home \ud800", "over the silver water"], "en"),
        (["1 2 3 4", "..."], None),
    ],
)
def test_a_song_s_language_has_its_usual_code(lines, code):
    assert language_of(lines) == code
    assert code is None or is_language(code)


def test_languages_have_names():
    assert [language_name(code) for code in ("pt", "ht", "xx")] == ["Portuguese", "Haitian Creole", "xx"]
    assert not is_language("english")
