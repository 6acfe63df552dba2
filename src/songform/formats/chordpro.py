"""ChordPro and OnSong song sheets: "{directives}", and "[G]chords" among the words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from songform.formats.draft import Draft, fact, one_line, title_of
from songform.formats.parts import filled, headed, in_sung_order, join_pieces, named, pieces_of
from songform.formats.source import malformed
from songform.song import Line, Section, Song, check_size
from songform.text.headers import label_of, parse_header
from songform.text.repeats import count_of

_DIRECTIVE = re.compile(r"\{\s*+(\w++)(?:-[\w!]++)?(?:[:\s](.*))?\}")
_BRACKETS = re.compile(r"\[([^\[\]]*+)\]")
_NOT_A_CHORD = re.compile(r"\?|\w \w|^[i-z][a-z]{4}|(?:(?!maj|min|dim|aug|sus|add)[^\W\d]){5}")
_CHORDS = re.compile(r"(?:\[[A-H][^a-ln-z\]]{0,6}\] *)++")
_MARKUP = re.compile(r"</?(?:span|img|sym|strut|big|small|sub|sup|tt|[bisu])\b[^<>]*+>")
_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")
_ONSONG_TAG = re.compile(
    r"(?i)(title|artist|author|(?:original )?key|capo|tempo|time|copyright|ccli|flow|book|number|keywords"
    r"|duration): *+(\S.*)"
)

_SHORT = {"v": "verse", "c": "chorus", "b": "bridge", "t": "tab", "g": "grid"}
_NOT_SUNG = ("tab", "grid", "grille", "abc", "ly", "svg", "strum")
_COMMENTS = ("comment", "c", "comment_italic", "ci", "comment_box", "cb", "highlight")
_FACTS = {
    **{name: name for name in ("title", "subtitle", "artist", "album", "year", "copyright", "ccli")},
    **dict.fromkeys(("author", "composer", "lyricist", "music", "text", "words"), "authors"),
    **{name: name for name in ("key", "capo", "tempo", "time")},
    "t": "title",
    "st": "subtitle",
}


@dataclass(slots=True)
class _Environment:
    """What stands between "{start_of_kind}" and its end."""

    kind: str
    number: int
    title: str
    count: str = ""
    lines: list[Line] = field(default_factory=list)


def parse(text: str, *, verbatim: bool = False) -> Song:
    reader = _Reader(Draft(verbatim=verbatim))
    for number, row in _rows(text):
        reader.read(number, row)
    return reader.finish()


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, where a backslash at its end joins the next one to it."""
    pending: list[str] = []
    for number, row in enumerate([*text.split("\n"), ""], 1):
        pending.append(row.strip().removesuffix("\\"))
        if not row.rstrip().endswith("\\"):
            yield number + 1 - len(pending), "".join(pending).strip()
            pending = []


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.open: _Environment | None = None
        self.above: list[tuple[int, str]] = []
        """A header and the blank lines under it, which wait to see whether a directive follows."""
        self.flow = ""
        self.at_top = True

    def read(self, number: int, row: str) -> None:
        directive = _DIRECTIVE.fullmatch(row)
        name = directive[1].lower() if directive else ""
        if len(name) == 3 and name[:2] in ("so", "eo") and name[2] in _SHORT:
            name = f"{'start' if name[0] == 's' else 'end'}_of_{_SHORT[name[2]]}"
        if name.startswith("end_of_"):
            self._close()
        elif self.open and self.open.kind in _NOT_SUNG:
            self.draft.remove(number, row, "notation")
        elif directive:
            self._obey(number, name, (directive[2] or "").strip(": \t"))
        elif re.match(r"\{\w++:", row) and "}" not in row:
            raise malformed(number, "a directive is not closed: end the line with }")
        elif self.at_top and (tag := _ONSONG_TAG.fullmatch(row)):
            self._obey(number, tag[1].lower(), tag[2].strip("[]"))
        elif not row.startswith("#") and (row or not self.at_top):
            self._words(number, row)

    def _obey(self, number: int, name: str, value: str) -> None:
        if name == "meta":
            name, _, value = value.partition(" ")
        if name.startswith("start_of_"):
            self._start(number, name.removeprefix("start_of_"), _label(value))
        elif name == "chorus":
            self._start(number, "chorus", _label(value))
            self._close()
        elif name in _COMMENTS:
            self._comment(number, _plain(value))
        elif name in ("new_song", "ns") and not self.at_top:
            raise malformed(number, "a second song starts here: give each song a file of its own")
        elif name == "flow":
            self.flow = value
        elif name in _FACTS:
            self.draft.note(_FACTS[name], _plain(value))
        elif not self.open and label_of(name):
            self._comment(number, f"{name} {value}")

    def _start(self, number: int, kind: str, title: str) -> None:
        self._close()
        # Many sheets say it twice, as in "{comment: Chorus 2}" above "{start_of_chorus}".
        if self.above and label_of(self.above[0][1]) == (label_of(title) or label_of(kind.replace("_", " "))):
            title, self.above = title or self.above[0][1], []
        self._flush()
        self.open, self.at_top = _Environment(kind, number, title), False

    def _flush(self) -> None:
        for number, header in self.above:
            if header:
                self.draft.header(number, header)
            else:
                self.draft.add(number, Line(""))
        self.above = []

    def _comment(self, number: int, text: str) -> None:
        header = parse_header(text)
        is_header = header and header.kind != "unknown" and not header.words
        if self.open and count_of(text):
            self.open.count = text
        elif self.open and is_header and not (self.open.lines or self.open.title):
            self.open.title = text
        elif not self.open and is_header:
            self._flush()
            self.above.append((number, text[1:-1] if text[0] + text[-1] in ("[]", "()") else text))
        elif not self.open and count_of(text) and not self.draft.verbatim:
            self._words(number, text)
        else:
            self.draft.remove(number, text, "comment")

    def _words(self, number: int, row: str) -> None:
        self.at_top = False
        check_size(characters=len(row) // 8)
        line = self._line(row)
        header = None if self.open or self.draft.verbatim else parse_header(row)
        if header and header.kind in ("part", "wordless") and not header.words and not _CHORDS.fullmatch(row):
            self._comment(number, row)
        elif line.chords and not line.text.strip("|/-. "):
            self.draft.remove(number, row, "chords")
        elif self.open:
            self.open.lines.append(line)
            check_size(lines=len(self.open.lines) // 8)
        elif self.above and not row:
            self.above[1:] = [(number, "")]
        else:
            self._flush()
            self.draft.add(number, line)

    def _line(self, row: str) -> Line:
        row = _MARKUP.sub("", row)
        pieces: list[tuple[str | None, str]] = []
        chord, position = None, 0
        for match in _BRACKETS.finditer(row):
            if _is_chord(match[1]):
                pieces.append((chord, _unescaped(row[position : match.start()])))
                chord, position = _unescaped(match[1].removeprefix("*")), match.end()
        return join_pieces([*pieces, (chord, _unescaped(row[position:]))])

    def _close(self) -> None:
        environment, self.open = self.open, None
        if environment and environment.kind not in _NOT_SUNG:
            kind = environment.kind.replace("_", " ")
            label = label_of(kind)
            title = environment.title or ("" if label or kind in ("part", "textblock") else kind.title())
            empty = headed(f"{title} {environment.count}".strip(), label)
            section = filled(empty, environment.lines, verbatim=self.draft.verbatim)
            self.draft.settle(environment.number, section)

    def finish(self) -> Song:
        if self.open and self.open.kind in _NOT_SUNG:
            raise malformed(self.open.number, f"this {self.open.kind} has no {{end_of_{self.open.kind}}}")
        self._close()
        self._flush()
        sections, chorus = [], None
        for index, section in enumerate(self.draft.song().sections):
            is_recall = section.label == "chorus" and not section.lines and section.repeats is None
            sections.append(replace(section, repeats=chorus) if is_recall else section)
            if section.label == "chorus" and section.lines:
                chorus = index
        return self.draft.song_of(_in_flow(sections, self.flow) if self.flow else sections)


def _in_flow(sections: list[Section], flow: str) -> list[Section]:
    """Follow a flow such as "Verse 1,Chorus" or "V1 C", where a stanza without a header is a verse."""
    if any(section.repeats is not None for section in sections):
        return sections  # The sheet spells out its own order.
    names = flow.split("," if "," in flow else None)
    check_size(lines=len(names))
    kinds = [s.label or (s.name or "verse").lower() for s in sections]
    order = []
    for wanted in [named(name.strip()) for name in names]:
        kin = [
            index for index, kind in enumerate(kinds) if kind == (wanted.label or str(wanted.name).lower())
        ]
        number = wanted.number or 1
        order += ([index for index in kin if sections[index].number == number] or kin[number - 1 :])[:1]
    # A section that the flow leaves out may be one that it names in other words.
    return in_sung_order(sections, order) if len(set(order)) == len(sections) else sections


def _is_chord(inside: str) -> bool:
    """Whether text in brackets is a chord or an annotation, and not a transcriber's "[?]" or "[laughs]"."""
    return inside.startswith("*") or not _NOT_A_CHORD.search(inside)


def _label(value: str) -> str:
    """A section's label, which is given bare or as label="…" among other attributes."""
    if re.match(r"\w++=", value):
        attribute = re.search(r"""\blabel=(?:"([^"]*+)"|'([^']*+)')""", value)
        value = (attribute[1] or attribute[2] or "") if attribute else ""
    return _plain(value.replace("\\n", " "))


def _plain(text: str) -> str:
    return one_line(_unescaped(_MARKUP.sub("", text)))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if int(match[1], 16) >= 32 else " ", text)


def render(song: Song) -> str:
    blocks = [facts] if (facts := list(_facts(song))) else []
    chorus = None
    for index, section in enumerate(song.sections):
        title = _escaped(title_of(section), r"[{}]|^:|:$|(?<=\w)=")
        lines = section.lines
        if not lines and section.repeats is not None:
            sung = song.sung(index)
            # "{chorus}" always means the latest one, and there is no such mark for other sections.
            if (
                section.label == "chorus"
                and chorus is not None
                and song.sections[section.repeats].text == chorus
            ):
                blocks.append(["{chorus}" if title == "Chorus" else f"{{chorus: {title}}}"])
                continue
            lines = sung[: len(sung) // section.times]
        kind = (section.label or "part").replace("-", "_")
        start = f"{{start_of_{kind}: {title}}}" if title else f"{{start_of_{kind}}}"
        blocks.append([start, *map(_row, lines), f"{{end_of_{kind}}}"])
        if section.label == "chorus" and lines:
            chorus = "\n".join([line.text for line in lines])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _facts(song: Song) -> Iterator[str]:
    for name in dict.fromkeys(_FACTS.values()):
        directive = {"authors": "composer:", "ccli": "meta: ccli"}.get(name, f"{name}:")
        values = fact(song, name).split("; ") if name == "authors" else [fact(song, name)]
        yield from (f"{{{directive} {_escaped(value, '[{}]|^:|:$')}}}" for value in values if value)


def _row(line: Line) -> str:
    parts = []
    looks_chorded = any(map(_is_chord, _BRACKETS.findall(line.text)))
    for chord, words in pieces_of(line):
        if chord:
            name = _escaped(one_line(chord), r"[\[\]]|^\*")
            parts.append(f"[{name}]" if _is_chord(name) else f"[*{name}]")
        parts.append(_escaped(words, r"[\[\]]") if looks_chorded else _escaped(words))
    row = "".join(parts)
    return _escaped(row[0], ".") + row[1:] if row.startswith(("{", "#")) else row


def _escaped(text: str, also: str = "(?!)") -> str:
    """`text` with an escape for each character that would be read as syntax."""
    return re.sub(rf"\\|<(?=/?[a-z])|{also}", lambda match: f"\\u{ord(match[0]):04x}", text)
