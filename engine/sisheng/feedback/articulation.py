"""What to do with tongue, lips or breath, when another consonant or vowel was heard."""

from functools import cache

from sisheng.events import SoundNote
from sisheng.mandarin.contrasts import Rival
from sisheng.mandarin.spelling import SYLLABLES

# By the group of the contrast, and the sounds that the advice is for.
_ADVICE = {
    "aspiration": {
        "p t k q c ch": "add a strong puff of air, enough to move a sheet of paper",
        "b d g j z zh": "hold back the puff of air, and start the vowel at once",
    },
    "sibilants": {
        "zh ch sh": "lift the tip of your tongue back to the roof of your mouth",
        "z c s": "put the tip of your tongue just behind your front teeth",
        "j q x": "keep the tip of your tongue behind your lower teeth, and spread your lips",
    },
    "r_l_n": {
        "r": "curl your tongue back without letting it touch, as in “measure”",
        "l": "touch the ridge behind your teeth, and let the air out by the sides of your tongue",
        "n": "seal your tongue against the ridge behind your teeth, and hum through your nose",
    },
    "nasals": {
        "an en in ian uan": "finish with the tip of your tongue behind your upper teeth",
        "ang eng ing iang uang": "keep the tip of your tongue down and lift its back, as in “song”",
    },
    "u_umlaut": {
        "v ve vn van": "say “ee”, and round your lips without moving your tongue",
        "u": "draw your tongue back, as in “food”",
        "i ie in ian": "spread your lips, as in “see”",
    },
    "vowels": {
        "ii ir": "keep your tongue where the consonant left it, and let it buzz",
        "e": "let your tongue drop back and open your mouth a little, as in “duh”",
    },
}


@cache
def note_on(rival: Rival) -> SoundNote:
    advice = next(text for to, text in _ADVICE[rival.group].items() if rival.expected in to.split())
    expected, heard = ({"ii": "i", "ir": "i"}.get(s, s) for s in (rival.expected, rival.heard))
    dash = "-" * (rival.part == "final")
    names = f"{dash}{expected} sounded like {dash}{heard}".replace("-v", "-ü")
    pinyin = rival.pinyin if rival.pinyin in SYLLABLES else None
    return SoundNote(rival.part, expected, heard, f"Your {names}: {advice}.", rival.group, pinyin)
