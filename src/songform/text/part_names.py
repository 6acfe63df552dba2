"""What the parts of a song are called, in the languages that lyrics sites use most."""

import unicodedata

_CHORUS = (
    "chorus hook refrain coro estribillo refrán refrão ritornello refren refrén refrein refräng refreng "
    "kehrvers nakarat reff omkvæd kertosäe припев приспів 副歌 サビ 大サビ ラスサビ 후렴 후렴구 코러스"
)
_WORDLESS = "instrumental instrumentale strumentale solo riff проигрыш 间奏 間奏 간주"
_NAMES = {
    "intro": "intro introduction introducción introdução introduzione wstęp интро вступление 前奏 イントロ "
    "인트로 전주",
    "verse": "verse verso vers stanza estrofa estrofe couplet strophe strofa strofă zwrotka säkeistö куплет "
    "主歌 aメロ 番 절 벌스",
    "pre-chorus": "prechorus предприпев 导歌 導歌 预副歌 bメロ 프리코러스 "
    + " ".join(["pre" + word for word in _CHORUS.split() if word < "ɐ"]),
    "chorus": _CHORUS + " ref",
    "post-chorus": "постприпев "
    + " ".join([prefix + word for prefix in ("post", "pos") for word in _CHORUS.split() if word < "ɐ"]),
    "bridge": "bridge puente ponte pont brücke brug most punte köprü бридж мост 桥段 橋段 cメロ ブリッジ 브릿지",
    "outro": "outro ending coda end final finale аутро концовка 尾奏 尾声 アウトロ 아웃트로",
    "interlude": "interlude interludio interlúdio intermezzo zwischenspiel skit break интерлюдия "
    + _WORDLESS,
    "": "tag misc vamp turnaround part parte partie channel drop build buildup breakdown spoken rap other",
}


def _spellings(words: str) -> list[str]:
    """Each word with its accents and, as people often type it, without."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return words.split() + [word for word in plain.split() if len(word) > 2]


LABEL_OF_WORD = {word: label or None for label, words in _NAMES.items() for word in _spellings(words)}
"""None for a part, such as a tag, that none of the labels describes."""

ABBREVIATIONS = {
    "v": "verse",
    "vs": "verse",
    "c": "chorus",
    "ch": "chorus",
    "pc": "pre-chorus",
    "b": "bridge",
}
WORDLESS = frozenset(_WORDLESS.split())
EVERYDAY = frozenset(
    "solo riff break end final finale most мост ref vers part parte partie channel drop build breakdown "
    "spoken rap other ponte pont puente punte".split()
) - {"ponte", "pont", "puente"}
"""Names that are also sung as a line of their own."""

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
    for word in words.split()
}
AGAIN = frozenset("repeat repeated repetir repete repite".split())
QUALIFIERS = AGAIN | frozenset(
    "final last ending end instrumental spoken rap half short long double alt alternate again the to and "
    "until till fade fades out último dernier st nd rd th guitar bass drum piano organ keyboard synth sax "
    "saxophone trumpet violin fiddle harmonica banjo musical".split()
)
"""Words that say more about a part, as in "Final Chorus" or "Repeat chorus to fade"."""
