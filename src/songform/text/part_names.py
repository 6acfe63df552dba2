"""What the parts of a song are called, in the languages that lyrics sites use most."""

import unicodedata


def _spellings(words: str) -> frozenset[str]:
    """Each word with its accents and, as people often type it, without."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return frozenset(words.split() + [word for word in plain.split() if len(word) > 2])


def _prefixed(prefix: str) -> str:
    return " ".join([prefix + word for word in _CHORUS.split()]) + " "


_CHORUS = (
    "chorus chrous chours hook refrain coro estribillo refrán refrão ritornello refren refrén refrein "
    "refräng refreng kehrvers nakarat reff kertosäe "
)
_WORDLESS = "instrumental instromental instrumentale strumentale solo riff проигрыш 间奏 間奏 간주 "
_NAMES = {
    "intro": "intro introduction introducción introdução introduzione wstęp интро вступление "
    "前奏 イントロ 인트로 전주",
    "verse": "verse vese verso vers stanza estrofa estrofe couplet strophe strofa strofă zwrotka säkeistö "
    "куплет 主歌 aメロ ａメロ 番 절 벌스",
    "pre-chorus": _prefixed("pre") + "предприпев 导歌 導歌 预副歌 bメロ ｂメロ 프리코러스",
    "chorus": _CHORUS + "ref припев приспів 副歌 サビ 大サビ ラスサビ 후렴 후렴구 코러스",
    "post-chorus": _prefixed("post") + _prefixed("pos") + "постприпев",
    "bridge": "bridge brigde puente ponte pont brücke brug most punte köprü бридж мост "
    "桥段 橋段 cメロ ｃメロ ブリッジ 브릿지",
    "outro": "outro ending coda end final finale аутро концовка 尾奏 尾声 アウトロ 아웃트로",
    "interlude": _WORDLESS + "interlude interlúdio intermezzo zwischenspiel skit break интерлюдия",
    "": "tag misc vamp turnaround part parte partie channel drop build buildup breakdown spoken rap other",
}

LABEL_OF_WORD = {word: label or None for label, words in _NAMES.items() for word in _spellings(words)}
"""None for a part, such as a tag, that none of the labels describes."""

ABBREVIATIONS = {"v": "verse", "c": "chorus", "ch": "chorus", "pc": "pre-chorus", "b": "bridge"}
WORDLESS = _spellings(_WORDLESS)

EVERYDAY = _spellings(
    "solo riff break end final finale most мост ref vers part parte partie channel drop build breakdown "
    "spoken rap other punte 番 절"
)
"""Names that can also be sung as a line of their own."""

ORDINALS = {
    word: number
    for number, words in enumerate(
        [
            "one first i primer primera premier",
            "two second ii segundo segunda deuxième",
            "three third iii tercer tercera troisième",
            "four fourth iv",
            "five fifth",
            "six sixth vi",
            "seven seventh vii",
            "eight eighth viii",
        ],
        1,
    )
    for word in _spellings(words)
}

AGAIN = _spellings("repeat repeats repeated repetir repete repite")

QUALIFIERS = AGAIN | _spellings(
    "final last ending end instrumental spoken rap half short long double extended alt alternate último "
    "dernier guitar bass drum piano organ keyboard synth sax saxophone trumpet violin fiddle harmonica "
    "banjo music musical"
)
"""Words that say more about a part, as in "Final Chorus" or "Guitar Solo"."""

FILLERS = _spellings("st nd rd th again the to and then until till til fade fades out continues")
"""Words that a header may have but never starts with, as in "Repeat the 1st chorus to fade"."""
