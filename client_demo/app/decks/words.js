// Everyday words for each tone and each pair of tones. Tones are as written before third-tone sandhi.

import { rows } from "./rows.js";

export const SINGLE_TONES = rows(`
妈 1 mother
麻 2 hemp
马 3 horse
骂 4 to scold
八 1 eight
书 1 book
天 1 sky; day
吃 1 to eat
高 1 tall
三 1 three
家 1 home
猫 1 cat
人 2 person
来 2 to come
茶 2 tea
鱼 2 fish
门 2 door
忙 2 busy
钱 2 money
牛 2 cow
我 3 I; me
你 3 you
水 3 water
五 3 five
买 3 to buy
冷 3 cold
小 3 small
狗 3 dog
大 4 big
四 4 four
去 4 to go
爱 4 to love
饭 4 rice; meal
慢 4 slow
路 4 road
月 4 moon; month
`);

export const TONE_PAIRS = rows(`
你好 33 hello
今天 11 today
咖啡 11 coffee
飞机 11 aeroplane
医生 11 doctor
中国 12 China
欢迎 12 welcome
公园 12 park
新年 12 New Year
机场 13 airport
开始 13 to begin
身体 13 body
铅笔 13 pencil
工作 14 work
音乐 14 music
商店 14 shop
高兴 14 glad
妈妈 15 mum
桌子 15 table
哥哥 15 elder brother
他们 15 they
明天 21 tomorrow
时间 21 time
房间 21 room
熊猫 21 panda
学习 22 to study
银行 22 bank
足球 22 football
厨房 22 kitchen
苹果 23 apple
牛奶 23 milk
游泳 23 to swim
门口 23 doorway
学校 24 school
颜色 24 colour
十月 24 October
牛肉 24 beef
孩子 25 child
爷爷 25 grandfather
什么 25 what
房子 25 house
老师 31 teacher
手机 31 mobile phone
北京 31 Beijing
火车 31 train
旅游 32 to travel
美国 32 the United States
语言 32 language
起床 32 to get up
水果 33 fruit
手表 33 wristwatch
雨伞 33 umbrella
米饭 34 cooked rice
考试 34 exam
跑步 34 to run
礼物 34 present
我们 35 we
椅子 35 chair
姐姐 35 elder sister
饺子 35 dumpling
面包 41 bread
唱歌 41 to sing
汽车 41 car
大家 41 everyone
问题 42 question
大学 42 university
去年 42 last year
绿茶 42 green tea
电脑 43 computer
汉语 43 Chinese
电影 43 film
下雨 43 to rain
再见 44 goodbye
电话 44 telephone
现在 44 now
睡觉 44 to sleep
谢谢 45 thank you
爸爸 45 dad
妹妹 45 younger sister
裤子 45 trousers
`);

// Two words that differ only in tone, said one after the other.
export const MINIMAL_PAIRS = rows(`
买，卖 34 to buy · to sell
妈，马 13 mother · horse
汤，糖 12 soup · sugar
书，树 14 book · tree
鱼，雨 23 fish · rain
问，吻 43 to ask · to kiss
猫，毛 12 cat · fur
花，画 14 flower · painting
烟，盐 12 smoke · salt
水，睡 34 water · to sleep
鞋，写 23 shoe · to write
窗，床 12 window · bed
猪，住 14 pig · to live somewhere
白，百 23 white · hundred
钱，浅 23 money · shallow
冰，饼 13 ice · flat cake
蓝，烂 24 blue · rotten
鞋，谢 24 shoe · to thank
想，像 34 to think · to resemble
杯子，被子 1545 cup · quilt
水饺，睡觉 3344 boiled dumplings · to sleep
汉语，韩语 4323 Chinese · Korean
熊猫，胸毛 2112 panda · chest hair
练习，联系 4224 to practise · to contact
眼睛，眼镜 3534 eye · glasses
山西，陕西 1131 Shanxi · Shaanxi
时间，事件 2144 time · event
北京，背景 3143 Beijing · background
同意，统一 2431 to agree · to unify
教室，教师 4441 classroom · teacher
努力，奴隶 3424 hard-working · slave
买家，卖家 3141 buyer · seller
`);
