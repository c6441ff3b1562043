"""What grammar says of words with several readings. "a|b" means that both are right.

A rule applies to a word by itself, not inside a longer one. For a single character it is one cue
among those that `polyphones.py` weighs.
"""

from sisheng.mandarin.tables import paired

# The reading when no rule fits, where that is not the dictionaries' first.
USUAL = paired(
    "差:cha4 落:luo4 应:ying1 "
    "长:chang2 为:wei4 得:de5 地:di4 教:jiao1 子:zi3 似:si4 谁:shei2|shui2 儿:r5 "
    "血:xue4|xie3|xue3 熟:shu2|shou2 哦:o4|o2|o5 嗯:en4|en2|en3|en1|en5 唉:ai4|ai1 哎:ai1|ai4 "
    "喂:wei4|wei2 咦:yi2 噢:o1|o4 喔:o1|o5 欸:ei4|ei2|ei1 诶:ei4|ei2|ei1 嘿:hei1|hei4 啊:a5 "
    "呀:ya5 哇:wa5 啦:la5 哟:yo5 咯:lo5 喽:lou5 啰:luo5 呗:bei5 嘛:ma5 佛:fo2 勒:le4|lei1 什:shi2 "
    "卜:bu3 薄:bao2|bo2 尽:jin4 倒:dao3|dao4 弹:tan2 率:lv4 干:gan4 朝:chao2 切:qie1 挑:tiao1 "
    "划:hua2|hua4 扇:shan4|shan1 吐:tu3|tu4 晕:yun1|yun4 闷:men1|men4 涨:zhang3|zhang4 撒:sa1|sa3 "
    "蒙:meng2|meng3|meng1 缝:feng2|feng4 钻:zuan1|zuan4 钉:ding1|ding4 磨:mo2 铺:pu1|pu4 "
    "散:san4|san3 泡:pao4 扎:zha1 挣:zheng4 咽:yan4 挨:ai1|ai2 哄:hong3 晃:huang4|huang3 抹:mo3 "
    "劲:jin4 载:zai4|zai3 供:gong1|gong4 卷:juan3|juan4 担:dan1|dan4 量:liang4 曲:qu3|qu1 "
    "舍:she3|she4 兴:xing1 冠:guan1|guan4 宁:ning2 华:hua2 东西:dong1xi5 大夫:dai4fu5 "
    "便宜:pian2yi5 告诉:gao4su5 故事:gu4shi5 生意:sheng1yi5 地方:di4fang5|di4fang1 不是:bu4shi4 "
    "好吃:hao3chi1 好玩:hao3wan2 好事:hao3shi4 好处:hao3chu5|hao3chu4 结果:jie2guo3 "
    "高中:gao1zhong1 重点:zhong4dian3 教学:jiao4xue2 当时:dang1shi2 当年:dang1nian2 "
    "当天:dang4tian1|dang1tian1 当日:dang4ri4|dang1ri4 明朝:ming2chao2 多少:duo1shao5|duo1shao3 "
    "出来:chu1lai2|chu1lai5 起来:qi3lai5|qi3lai2 过去:guo4qu4|guo4qu5 女人:nv3ren2|nv3ren5 "
    "土地:tu3di4 老公:lao3gong1 狮子:shi1zi5 金子:jin1zi5 孙子:sun1zi5 管子:guan3zi5 单子:dan1zi5 "
    "卷子:juan4zi5 小子:xiao3zi5 分子:fen1zi3 粒子:li4zi3 卵子:luan3zi3 花儿:hua1r5 猴儿:hou2r5 "
    "小儿:xiao3er2 恶心:e3xin5|e3xin1 中式:zhong1shi4 下调:xia4tiao2 失调:shi1tiao2 "
    "调配:diao4pei4 调拨:diao4bo1 澄清:cheng2qing1 温和:wen1he2 落空:luo4kong1 本色:ben3se4 "
    "憎恶:zeng1wu4 口角:kou3jiao3 大王:da4wang2 为人:wei2ren2 所长:suo3zhang3 重重:chong2chong2 "
    "琢磨:zuo2mo5 差事:chai1shi5 罢了:ba4le5 个头:ge4tou2 朝阳:chao2yang2 省事:sheng3shi4 "
    "禁用:jin4yong4 空地:kong4di4 空心:kong1xin1 斗牛:dou4niu2 倒数:dao4shu3|dao4shu4 "
    "分量:fen4liang5|fen4liang4 同行:tong2hang2 大都:da4dou1|da4du1 尽快:jin3kuai4|jin4kuai4 "
    "较差:jiao4cha4 尽量:jin3liang4|jin4liang4 转头:zhuan3tou2 转向:zhuan3xiang4 当头:dang1tou2 "
    "不了:bu4liao3 咱家:zan2jia1 结实:jie1shi5 总长:zong3chang2 何为:he2wei2 地道:di4dao5|di4dao4 "
    "看好:kan4hao3 好学:hao4xue2|hao3xue2 穿着:chuan1zhe5 脏:zang1 茄:qie2 幢:zhuang4 杠:gang4 "
    "椎:zhui1 拽:zhuai4 露:lu4|lou4 剥:bao1|bo1 削:xiao1|xue1 拧:ning3|ning2 壳:ke2 仆:pu2 "
    "粘:zhan1|nian2 标识:biao1zhi4|biao1shi2 妻子:qi1zi5|qi1zi3 好玩儿:hao3wan2r5 藉:jie4 "
    "鸟人:niao3ren2 落下:luo4xia4 还给:huan2gei3 点着:dian3zhe5"
)

_PRONOUN = "(?:[我你您他她它咱]们?|大家|自己)"
_NUMBER = "[一二两三四五六七八九十百千万几半]"
_COUNT = f"(?:{_NUMBER}|[这那哪每某各])"
_DEGREE = (
    "(?:很|太|真|挺|最|更|较|好|多|不|非常|特别|比较|这么|那么|多么|有点儿?|十分|越|够|极|过于?)"
)
_END = "(?:[了的吗呢吧啊呀]*$)"
TITLES = "先生|小姐|女士|老师|医生|大夫|太太|经理|教授|校长|主任|师傅|阿姨|叔叔|同学|老板|律师"


def _when(readings: str, text: str = "", tags: str = "") -> tuple[str, str, str]:
    """`text` and `tags` are searched in the two fields of a `polyphones.Context`."""
    return readings, text, tags


# The first rule that fits decides.
RULES = {
    "了": [_when("liao3", "[^舍觉记晓懂获取值]得_(?:$|[吗么吧])|(?<!^)不_(?!$)|^_(?:不|却|无|结)")],
    "不了": [_when("bu4le5", "^_$")],
    "地": [
        _when("di4", f"(?:{_COUNT}|[块片亩种扫拖耕满遍倒落着此该两异等外本在到从于天和与的])_"),
        _when("de5", r"(.)\1_|(?:一[^_]){2}_."),
        _when("de5", "", "^(?:a|ad|an|d|z|i|l|b|o|zg|vd)_.*_(?!u|f|k)"),
        _when("de5", "", "^(?!ns|-).*_(?:v|p|d|vn|vd|ad)$"),
    ],
    "得": [
        _when(
            "de2",
            "_(?:了(?![吗么吧]|$)|过|到(?:了)|[病奖分]|感冒|癌|第|冠军|[金银铜]牌|满分)|不_[^不]|^_了",
        ),
        _when(
            "dei3",
            f"(?:^|{_PRONOUN}|[就也还都总可非又才]|必须|一定|可能|恐怕|至少|起码|现在|[今明]天)_.",
        ),
        _when("de2", f"[所可应而便即难]_|_{_NUMBER}+[分票]|^_$"),
        _when("dei3", "", "^(?:n|nr|t|r|c)_.*_(?:v|p|m)$"),
    ],
    "长": [
        _when(
            "zhang3",
            "_得(?!多|很$)|_[大高胖出满成着]|_了(?!$|一?[点些])|_(?:个子?|痘|牙|草|肉|毛|知识|见识)",
        ),
        _when("zhang3", "_什么|_啥|_这样|_的(?:很|真|像|好|漂亮)|_在|[会在]_$"),
        _when("chang2", f"{_DEGREE}_|_[约达度为]|_{_NUMBER}|[全总身体周波变加拉延]_"),
        _when(
            "zhang3",
            "(?:[部局处科校院厅司省市县乡镇村区州队组班排连营团旅师军站所馆厂店船机会社]|[书事务官员议谋判察])_",
        ),
    ],
    "还": [
        _when(
            "huan2",
            "_(?:给|钱|书|债|款|清|贷|回|账|车|了|上$|不(?:[起上了]|清(?!楚)))|[归偿退借交送奉返]_",
        ),
        _when("huan2", f"._{_END}|_{_PRONOUN}(?:$|[的钱一{_NUMBER[1:-1]}])"),
    ],
    "行": [
        _when(
            "hang2",
            f"(?:{_COUNT}|第.|[银央分支总商车琴同本换空首末])_(?!人)|_[字数距号]|[干入改转]这?_",
        ),
    ],
    "为": [
        _when("wei4", f"_(?:了|什么|啥|何|此|的是)|_{_PRONOUN}(?!们?所)"),
        _when(
            "wei2",
            "[以称选评视作成改变分列转升降定封译名誉认化设更较最极尤甚颇广大略约多均皆则即原现曾亦仍身]_",
        ),
        _when("wei2", "以.+_|_.*所|_[主止首期准例零]|_.*之一|_.*的一[个种]"),
        _when(
            "wei4",
            "_.*(?:服务|提供|做|而|加油|着想|担心|感到|准备|带来|创造|奠定|争光|干杯|效力|工作|祈祷|买|写|打下)",
        ),
        _when("wei2", "", "^(?:v|n|nr|ns|nz|vn|f|l|j|b|a)_"),
        _when("wei2|wei4", "_.."),
    ],
    "着": [
        _when(
            "zhao2",
            "[睡找猜够买点用犯管摸]不_|[找猜够买用]得_|睡得?_(?![觉的])|[找猜]_了|_[火凉急迷]|没[睡找猜]_|点_了",
        ),
        _when("zhuo2", "[身衣]_|^_[装陆色墨笔]"),
    ],
    "只": [
        _when("zhi3", "_(?:[是有要能会好想不在剩需用可为]|[^_]{0,2}而已)", "^(?!m)"),
        _when("zhi1", f"(?:{_COUNT}|多少|[有养买像是]了?)_(?![是有要能会])|{_NUMBER}_"),
    ],
    "过": [
        _when(
            "guo4",
            "[穿走经越跨渡度通路错超胜飞划绕翻转接躲逃放好难]_(?![吗没]|$)|[要想去来在会能]_(?:年|节|生日|马路|日子|河|桥)",
        ),
        _when("guo5|guo4", "", "^(?:v|a)"),
    ],
    "啊": [_when("a1|a2|a3|a4|a5", "^_")],
    "呀": [_when("ya1|ya4|ya5", "^_")],
    "哇": [_when("wa1|wa4|wa5", "^_")],
    "哟": [_when("yo1|yo4|yo5", "^_")],
    "哪": [_when("na5", "[天人看难]_$")],
    "喂": [_when("wei4", "_[^你您]")],
    "儿": [_when("er2", "^_|[我吾小妻生育养孤患男之的]_|_[时女孙媳科童子]")],
    "子": [_when("zi5|zi3", "(?<![之其长次三四五六七八九生一有的幼养独])_", "^(?:n|q|a|v)_")],
    "场": [_when("chang3|chang2", "_(?:[大小]?[雨雪病]|误会|战)")],
    "的": [_when("di1", "打个?_(?:$|[去来回吧到])")],
    "重": [
        _when("zhong4", f"{_DEGREE}_|_[约达]|_{_NUMBER}|_{_END}|_在|_要"),
        _when(
            "chong2",
            f"{_NUMBER}_|_(?:[写做来说读建修播拍装启考试算画录唱回返开排选发打置设印组整现提演登归获夺]|命名)",
        ),
    ],
    "量": [_when("liang2", "_(?:一|了|体温|血压|身高|体重|尺寸|量)|量一?_")],
    "调": [
        _when("tiao2", "_(?:一?[下调]|[好高低大小亮暗成味色音酒]|到.{0,3}度|闹钟|温度)"),
        _when("diao4"),
    ],
    "倒": [
        _when("dao4", "_(?:[水茶酒车入进掉是也]|垃圾|一?杯|点|咖啡|过来|着)"),
        _when("dao3", "[摔跌打推撞病晕吓难绊滑压放吹]_|_[下了在闭]"),
    ],
    "觉": [_when("jiao4", "睡.{0,4}_|[午懒个一]_")],
    "处": [_when("chu3", "_(?:在|于|以|得|不来|死)|[相共独地身]_"), _when("chu4")],
    "转": [
        _when("zhuan4", "_(?:一?[圈转]|来转去|个不停|得)|_了.{0,2}圈|[转绕围]着?.{0,3}_$"),
        _when("zhuan3"),
    ],
    "盛": [_when("cheng2", "_(?:[饭汤满菜]|一?[碗点])")],
    "待": [_when("dai1", f"_(?:[在着了]|一|多久|会|几|{_NUMBER})"), _when("dai4")],
    "一行": [
        _when(
            "yi1hang2",
            "[第这那每后上下前空换隔起写读少多]了?_|_(?:字|诗|代码|一|小字|[树眼泪])|[干爱]_",
        )
    ],
    "穿着": [_when("chuan1zhuo2", "的_|_(?:打扮|讲究|朴素|时尚|得体|$)")],
    "点着": [_when("dian3zhao2", "_(?:了|火|$)")],
    "还给": [_when("hai2gei3", f"_{_PRONOUN}(?:[买做带送写打发讲留准介看找拿倒寄]|们[^了吧])")],
    "得到": [_when("de5dao4", "[看听买做找吃办闻赶用见摸收猜]_|感[觉受]_")],
    "得出": [_when("de5chu1", "[看听说想猜认做写拿闻]_")],
    "着手": [_when("zhe5shou3", "[拉牵握背举挥拍伸空搓抱拿玩看]_")],
    "着眼": [_when("zhe5yan3", "[闭睁眯瞪眨红斜戴]_")],
    "没收": [_when("mei2shou1", "_[到拾好完]|还_")],
    "好学": [_when("hao3xue2", "[文语字音不]很?_|[文语].{1,2}_"), _when("hao4xue2", "[奋敏明心]_")],
    "落下": [_when("la4xia4", "把.+_")],
    "分子": [_when("fen4zi3", "(?:知识|恐怖|犯罪|积极|极端|分裂|武装|不法|激进|一|主义)_")],
    "东西": [_when("dong1xi1", "_(?:方|向|走向|南北|两|长|宽|部|横|相)|[贯分]_")],
    "大夫": [_when("da4fu1", "(?:士|御史|光禄|议|卿|上|中)_")],
    "地道": [_when("di4dao4", "[挖条]了?_|_[里战口]")],
    "大意": [_when("da4yi4", "(?:段落|文章|课文|的)_|_是"), _when("da4yi5|da4yi4")],
    "教会": [_when("jiao1hui4", f"_(?:了|{_PRONOUN})"), _when("jiao4hui4")],
    "同行": [_when("tong2xing2", "[与和跟].+_|(?:一路|结伴|人)_")],
    "重重": [_when("zhong4zhong4", "_[地的]")],
    "所长": [_when("suo3chang2", "[有其之己]_")],
    "朝阳": [_when("zhao1yang2", "迎着_|[的轮]_$|_产业")],
    "起来": [_when("qi5lai5|qi3lai2", "", "^[va]")],
    "出来": [_when("chu5lai5|chu1lai2", "", "^v")],
}
