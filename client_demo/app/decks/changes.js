// Words in which a tone changes. Tones are as written before third-tone sandhi.

import { rows } from "./rows.js";

export const NEUTRAL_TONES = rows(`
杯子 15 cup
衣服 15 clothes
东西 15 thing
先生 15 Mr
朋友 25 friend
名字 25 name
学生 25 student
便宜 25 cheap
喜欢 35 to like
耳朵 35 ear
晚上 35 evening
奶奶 35 grandmother
弟弟 45 younger brother
漂亮 45 pretty
认识 45 to know someone
意思 45 meaning
`);

export const HALF_THIRDS = rows(`
好吃 31 tasty
每天 31 every day
小心 31 careful
简单 31 simple
已经 31 already
以前 32 before
可能 32 perhaps
小时 32 hour
草莓 32 strawberry
女儿 32 daughter
好看 34 good-looking
晚饭 34 dinner
请问 34 may I ask
可爱 34 lovely
准备 34 to prepare
比赛 34 match
`);

export const THIRD_PAIRS = rows(`
可以 33 may
很好 33 very good
洗澡 33 to have a bath
老虎 33 tiger
所以 33 therefore
小狗 33 puppy
老板 33 boss
很冷 33 very cold
洗手 33 to wash one's hands
五点 33 five o'clock
永远 33 for ever
了解 33 to understand
展览馆 333 exhibition hall
我很好 333 I am fine
`);

export const YI_AND_BU = rows(`
一定 24 certainly
一样 24 the same
一半 24 half
一共 24 in all
一天 41 one day
一年 42 one year
一起 43 together
一点 43 a little
不是 24 is not
不对 24 not right
不要 24 do not
不错 24 not bad
不吃 41 will not eat
不忙 42 not busy
不好 43 not good
不同 42 different
`);
