"""From any genre tags to the nine parent genres.

English puts a compound's head last, so the last known name in a tag decides: "blues rock" is rock
and "pop rap" is rap. Names are matched as whole words, and the longest wins, so that "reggaeton"
is not reggae and "rhythm and blues" is not blues.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_NAMES = {
    "blues": "blues, boogie woogie",
    "country": "country, bluegrass, newgrass, americana, honky tonk, western swing, nashville sound, "
    "bakersfield sound, red dirt",
    "electronic": "electronic, electronica, electro, edm, idm, ebm, house, techno, trance, psytrance, "
    "dubstep, brostep, drum and bass, drum n bass, dnb, d and b, jungle, breakbeat, breakcore, big beat, "
    "trip hop, triphop, downtempo, ambient, uk garage, speed garage, future garage, future bass, hardstyle, "
    "gabber, happy hardcore, eurodance, synthwave, vaporwave, chillwave, indietronica, folktronica, rave",
    "jazz": "jazz, bebop, bop, swing, big band, dixieland, ragtime, bossa nova",
    "pop": "pop, synthpop, electropop, dancepop, europop, hyperpop, kpop, jpop, cpop, cantopop, mandopop, "
    "boy band, girl group, bubblegum, schlager, adult contemporary",
    "r&b": "r and b, rnb, r n b, randb, rhythm and blues, rhythm n blues, soul, neosoul, funk, motown, "
    "disco, doo wop, quiet storm, new jack swing, urban contemporary",
    "rap": "rap, hip hop, hiphop, trap, drill, grime, crunk, boom bap, g funk, horrorcore, hyphy, phonk, "
    "dirty south, deutschrap",
    "reggae": "reggae, ska, rocksteady, rock steady, dub, dancehall, dance hall, ragga, lovers rock",
    "rock": "rock, rock and roll, rock n roll, rocknroll, rockabilly, psychobilly, metal, punk, grunge, emo, "
    "screamo, shoegaze, hardcore, metalcore, deathcore, grindcore, thrash, britpop, krautrock, hardrock, "
    "new wave, british invasion, merseybeat, psychedelia",
    # Genres outside the nine. They end the search, so that "ambient folk" is not electronic.
    None: "reggaeton, folk, classical, soundtrack, gospel, worship, comedy, funk carioca, baile funk",
}
# Inside a longer tag these only qualify another word, as in "indie game" or "dance band".
_WHOLE_TAGS = {"alternative": "rock", "indie": "rock", "dance": "electronic", "fusion": "jazz"}

_PARENTS = {tuple(name.split()): parent for parent, names in _NAMES.items() for name in names.split(", ")}
_LONGEST = max(map(len, _PARENTS))


def parent_genres(tags: Iterable[str]) -> list[str]:
    """The parent genres of `tags`: the one that most tags name first, and in a tie the earlier.

    A tag such as "Pop/Rock" counts as two. A tag outside the nine genres counts for nothing.
    """
    parts = (part for tag in ([tags] if isinstance(tags, str) else tags) for part in re.split("[/,;]", tag))
    return [parent for parent, _ in Counter(filter(None, map(_parent, parts))).most_common()]


def _parent(tag: str) -> str | None:
    plain = unicodedata.normalize("NFKD", tag.casefold().replace("&", " and "))
    words = tuple(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", plain)))
    for end in range(len(words), 0, -1):
        for start in range(max(end - _LONGEST, 0), end):
            if words[start:end] in _PARENTS:
                return _PARENTS[words[start:end]]
    return _WHOLE_TAGS.get(" ".join(words))
