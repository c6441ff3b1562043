"""Where Taiwan's standard reads a word differently from the mainland's."""

from sisheng.mandarin.lexicon import Entry, Sound, Sounds, sounds
from sisheng.mandarin.tables import paired

# Characters that differ in every word: the mainland's sound, then Taiwan's. CC-CEDICT notes these
# on the character, and only now and then on its words.
_DIFFERENT = paired(
    "期:qi1qi2 危:wei1wei2 微:wei1wei2 薇:wei1wei2 巍:wei1wei2 企:qi3qi4 质:zhi4zhi2 息:xi1xi2 "
    "惜:xi1xi2 熄:xi1xi2 昔:xi1xi2 锡:xi1xi2 夕:xi1xi4 汐:xi1xi4 矽:xi1xi4 击:ji1ji2 绩:ji4ji1 "
    "迹:ji4ji1 寂:ji4ji2 究:jiu1jiu4 突:tu1tu2 凸:tu1tu2 识:shi2shi4 叔:shu1shu2 淑:shu1shu2 "
    "亚:ya4ya3 俄:e2e4 储:chu3chu2 伪:wei3wei4 拥:yong1yong3 暂:zan4zhan4 综:zong1zong4 液:ye4yi4 "
    "跌:die1die2 蹈:dao3dao4 辱:ru3ru4 涛:tao1tao2 帆:fan1fan2 菌:jun1jun4 穴:xue2xue4 椰:ye1ye2 "
    "档:dang4dang3 框:kuang4kuang1 眶:kuang4kuang1 颇:po1po3 讽:feng3feng4 筑:zhu4zhu2 堤:di1ti2 "
    "崖:ya2yai2 蜗:wo1gua1 艘:sou1sao1 骤:zhou4zou4 驯:xun4xun2 赐:ci4si4 酵:jiao4xiao4 "
    "淆:xiao2yao2 发:fa4fa3 垃:la1le4 圾:ji1se4 携:xie2xi1 剖:pou1pou3 拙:zhuo1zhuo2 鞠:ju1ju2 "
    "萎:wei3wei1 褐:he4he2 缉:ji1qi4 雌:ci2ci1"
)
# Many people in Taiwan say the mainland's reading of these, rather than their ministry's.
_EITHER = frozenset("液携播崖剖雌艘菌穴括和法会")
_WORDS = paired("法国:fa4guo2 法语:fa4yu3 法文:fa4wen2 一会儿:yi1hui3r5 包括:bao1kuo4")


def sound(character: str, mainland: Sound) -> Sound:
    """Taiwan's sound for a character that the mainland reads as given."""
    both = sounds(_DIFFERENT.get(character, ""))
    return both[1] if both and both[0] == mainland else mainland


def readings(word: str, entry: Entry | None, mainland: list[Sounds]) -> list[Sounds]:
    """A word's readings in Taiwan, the usual one first."""
    by_character = [tuple(map(sound, word, reading, strict=False)) for reading in mainland]
    noted = entry.variants("Taiwan pr.") if entry else []
    if word in _WORDS:
        own = [sounds(_WORDS[word])]
    elif len(word) == 1 and word != "和":
        # A character's note often holds for one rare sense only, such as 行 for conduct.
        own = by_character
    else:
        own = noted or by_character
    return own + mainland if _EITHER & set(word) else own
