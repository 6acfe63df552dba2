"""The shipped models' own numbers on a few songs, so that no feature can change unnoticed.

After shipping new weights, write the numbers anew: `python tests/analysis/test_reference.py`.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from songform.genre.model import GenreModel
from songform.lines.model import LineModel
from songform.lines.pieces import Pieces, Unbroken
from songform.models import SHIPPED, open_model
from songform.structure.model import Given, StructureModel
from songform.text.tokens import Tokens

REFERENCE = Path(__file__).with_name("reference.json")
SONGS = {
    "english": """I left my coat on the night bus home
        With a ticket (one way) and a broken comb
        The driver said, "Son, it's a quarter to two"
        And I didn't have a thing to do
        So ring the bell, ring the bell!
        Nobody's here that I know too well
        The rain came down on the depot yard
        I wrote your name on a birthday card
        I didn't have a stamp, so I walked it there
        With the whole of the river in my hair
        So ring the bell, ring the bell!
        Nobody's here that I know too well
        Oh-oh, 42 more stops
        Ring the bell""",
    "spanish": """Dejé mi abrigo en el último tren
        ¿Quién lo llevará también?
        La estación está vacía
        Y ya casi es de día
        Toca la campana, tócala otra vez
        Que mañana vuelvo a las diez
        Llueve sobre el andén
        Y no me siento nada bien
        Toca la campana, tócala otra vez
        Que mañana vuelvo a las diez""",
    "chinese": """我把外套忘在末班车上
        窗外的路灯一盏一盏亮
        铃声响 铃声响
        没有人陪我回故乡
        雨水落在空空的站台
        你写的信一直没有来
        铃声响 铃声响
        没有人陪我回故乡""",
}


def beliefs(model, song):
    """Every probability that a shipped model gives for a song."""
    folder, lines = open_model(model), [line.strip() for line in SONGS[song].splitlines()]
    if folder.manifest.kind == "genre":
        scores = next(GenreModel(folder)(Tokens([lines]), ["en"])).scores
        return [scores[genre] for genre in folder.manifest.labels]
    if folder.manifest.kind == "lines":
        text = " ".join(lines).lower()
        return LineModel(folder)([Unbroken(text)], [Pieces(text)])[0].ravel().tolist()
    nothing = np.zeros(len(lines), np.int32)
    starts = [3.0 * at + 5 * (at // 4) for at in range(len(lines))] if song == "chinese" else []
    borders, labels = next(StructureModel(folder)(Tokens([lines]), [Given(nothing, nothing, starts)]))
    return [*borders[1:].tolist(), *([] if labels is None else labels.ravel().tolist())]


@pytest.mark.parametrize("song", SONGS)
@pytest.mark.parametrize("model", SHIPPED)
def test_a_shipped_model_gives_its_reference_probabilities(model, song):
    if model == "fell-2018":
        pytest.importorskip("phonetics")
    expected = json.loads(REFERENCE.read_bytes())[f"{model} {song}"]
    # In 8-bit arithmetic, another processor may round a value to the next step.
    np.testing.assert_allclose(
        beliefs(model, song), expected, atol=0.04 if model == "default-lines" else 2e-3
    )


if __name__ == "__main__":
    rows = [
        f' "{model} {song}": {[round(it, 4) for it in beliefs(model, song)]}'
        for model in SHIPPED
        for song in SONGS
    ]
    REFERENCE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
