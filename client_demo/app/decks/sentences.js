// Everyday sentences at three levels. Tones are as written before third-tone sandhi.

import { rows } from "./rows.js";

export const FIRST_SENTENCES = rows(`
你好吗？ 335 How are you?
我很好。 333 I am fine.
谢谢你。 453 Thank you.
没关系。 215 It doesn't matter.
早上好。 353 Good morning.
晚上好。 353 Good evening.
请坐。 34 Please sit down.
请进。 34 Please come in.
请喝茶。 312 Please have some tea.
我是学生。 3425 I am a student.
他是医生。 1411 He is a doctor.
你是哪国人？ 34322 Which country are you from?
我是英国人。 34122 I am British.
她是中国人。 14122 She is Chinese.
这是什么？ 4425 What is this?
那是我的书。 44351 That is my book.
他是谁？ 142 Who is he?
这是我妈妈。 44315 This is my mum.
我爱我的家。 34351 I love my family.
我有一个哥哥。 332415 I have an elder brother.
你多大了？ 3145 How old are you?
我二十岁。 3424 I am twenty.
你住在哪里？ 34433 Where do you live?
我住在上海。 34443 I live in Shanghai.
我饿了。 345 I am hungry.
我渴了。 335 I am thirsty.
我想吃米饭。 33134 I would like some rice.
我喜欢吃鱼。 33512 I like fish.
你喝水吗？ 3135 Would you like some water?
我不喝酒。 3413 I don't drink alcohol.
茶很热。 234 The tea is hot.
我吃饱了。 3135 I am full.
我要这个。 3445 I want this one.
我买苹果。 3323 I am buying apples.
一共十块钱。 24242 That is ten yuan in all.
今天星期几？ 11113 What day is it today?
今天星期五。 11113 Today is Friday.
明天是我的生日。 2143514 Tomorrow is my birthday.
现在八点半。 44134 It is half past eight.
今天很冷。 1133 It is cold today.
昨天很热。 2134 It was hot yesterday.
下雪了。 435 It is snowing.
我去学校。 3424 I am going to school.
他在家。 141 He is at home.
我们走吧。 3535 Let's go.
我回家了。 3215 I am going home.
你去哪里？ 3433 Where are you going?
我会说中文。 34112 I can speak Chinese.
我不知道。 3414 I don't know.
我明白了。 3255 I see.
你忙不忙？ 3252 Are you busy?
我今天很忙。 31132 I am busy today.
我在看书。 3441 I am reading.
他在睡觉。 1444 He is asleep.
她喜欢唱歌。 13541 She likes singing.
我不会开车。 32411 I can't drive.
我们是朋友。 35425 We are friends.
你的猫真可爱。 351134 Your cat is really sweet.
这个很大。 4534 This one is big.
那个太小了。 45435 That one is too small.
请等一下。 3324 Just a moment, please.
请开门。 312 Please open the door.
我来了。 325 I am coming.
你说得对。 3154 You are right.
我也是。 334 Me too.
太好了！ 435 Wonderful!
我没有钱。 3232 I have no money.
他不在这里。 12443 He isn't here.
商店在前面。 14424 The shop is ahead.
医院在右边。 14445 The hospital is on the right.
书在桌子上。 14154 The book is on the table.
我想休息。 3315 I want to rest.
我八点上班。 31341 I start work at eight.
爸爸在做饭。 45444 Dad is cooking.
我爱看电视。 34444 I love watching television.
你有手机吗？ 33315 Do you have a mobile phone?
新年快乐！ 1244 Happy New Year!
欢迎你来。 1232 You are welcome to come.
我想喝茶。 3312 I would like some tea.
我在学中文。 34212 I am learning Chinese.
请再说一遍。 34124 Please say that again.
请说慢一点。 31443 Please speak more slowly.
我听不懂。 3153 I don't understand.
这个多少钱？ 45152 How much is this?
太贵了。 445 That is too expensive.
现在几点？ 4433 What time is it?
我们明天见。 35214 See you tomorrow.
你吃饭了吗？ 31455 Have you eaten?
我不吃肉。 3414 I don't eat meat.
请给我菜单。 33341 The menu, please.
可以刷卡吗？ 33135 Can I pay by card?
前面往左走。 24333 Turn left up ahead.
我迷路了。 3245 I am lost.
你能帮我吗？ 32135 Can you help me?
没问题。 242 No problem.
不用客气。 2445 You are welcome.
外面下雨了。 44435 It has started raining.
别忘了带伞。 24543 Don't forget your umbrella.
我有点累。 3334 I am a little tired.
等我五分钟。 33311 Give me five minutes.
路上小心。 4531 Take care on the way.
`);

export const DAILY_SENTENCES = rows(`
你周末想做什么？ 3143425 What do you want to do at the weekend?
我想去公园散步。 3341244 I want to go for a walk in the park.
我们坐地铁去吧。 3544345 Let's take the metro.
从这里到机场多远？ 24341313 How far is the airport from here?
走路要十分钟。 344211 It takes ten minutes on foot.
请在路口停车。 344321 Please stop at the junction.
这辆车去火车站吗？ 44143145 Does this bus go to the station?
我要在下一站下车。 34442441 I get off at the next stop.
飞机几点起飞？ 113331 When does the plane take off?
我想买两张票。 333314 I would like two tickets.
附近有超市吗？ 443145 Is there a supermarket nearby?
银行在学校对面。 2242444 The bank is opposite the school.
一直往前走就到了。 42323445 Go straight on and you are there.
我的家离公司很近。 35121134 My home is close to the office.
他每天骑车上班。 1312141 He cycles to work every day.
路上的车太多了。 4551415 There is too much traffic.
我们要一个房间。 3542421 We would like a room.
房间里有空调吗？ 2133125 Is there air conditioning in the room?
早饭几点开始？ 343313 When does breakfast start?
我的钥匙不见了。 3545245 My key is missing.
你想吃点什么？ 331325 What would you like to eat?
我要一碗牛肉面。 3443244 I'll have a bowl of beef noodles.
请不要放辣椒。 324441 No chilli, please.
这个汤有点咸。 451332 This soup is a bit salty.
再来一瓶水。 42423 Another bottle of water, please.
服务员，我们要买单。 24235431 Waiter, the bill, please.
今天我请客。 11334 It's my treat today.
你会用筷子吗？ 344455 Can you use chopsticks?
我最喜欢吃饺子。 3435135 Dumplings are my favourite.
西瓜多少钱一斤？ 1115241 How much is the watermelon?
能不能便宜一点？ 2522543 Could it be a little cheaper?
我可以试一下吗？ 3334245 May I try it on?
有没有别的颜色？ 3232524 Do you have other colours?
这件衣服很漂亮。 4415345 This top is very pretty.
这双鞋太紧了。 412435 These shoes are too tight.
我只是随便看看。 3342445 I am just looking.
我没带现金。 32441 I have no cash with me.
商店九点关门。 143312 The shop closes at nine.
明天可能会下雨。 2132443 It may rain tomorrow.
今天比昨天暖和。 1132135 Today is warmer than yesterday.
外面的风很大。 445134 It is very windy outside.
我最喜欢秋天。 343511 I like autumn best.
多穿一点衣服。 114315 Put on something warmer.
天快黑了。 1415 It is getting dark.
我今天不太舒服。 3112415 I don't feel well today.
我有点头疼。 33322 I have a slight headache.
你应该去看医生。 3114411 You should see a doctor.
他感冒了。 1345 He has a cold.
这个药怎么吃？ 454351 How do I take this medicine?
多喝水，多休息。 113115 Drink plenty and rest.
我现在好多了。 344315 I am much better now.
我每天早上跑步。 3313534 I run every morning.
你喜欢什么运动？ 3352544 What sport do you like?
我们去游泳吧。 354235 Let's go swimming.
他足球踢得很好。 1221533 He plays football well.
我正在听音乐。 344114 I am listening to music.
这本书很有意思。 4313345 This book is very interesting.
你看过这部电影吗？ 34544435 Have you seen this film?
我喜欢拍照片。 335144 I like taking photos.
她会弹钢琴。 14212 She can play the piano.
这个字怎么写？ 454353 How do you write this character?
这个词是什么意思？ 45242545 What does this word mean?
我学了两年汉语。 3253243 I studied Chinese for two years.
你的中文说得很好。 35121533 You speak Chinese well.
我有一个问题。 332442 I have a question.
请大声一点。 34143 A little louder, please.
我们下午有考试。 3543334 We have an exam this afternoon.
作业做完了吗？ 444255 Have you finished your homework?
我忘了带课本。 345443 I forgot my textbook.
图书馆里很安静。 2133314 It is quiet in the library.
你做什么工作？ 342514 What do you do?
我在一家公司上班。 34411141 I work for a company.
我们十点开会。 352314 We have a meeting at ten.
我六点下班。 34341 I finish work at six.
他去北京出差了。 1431115 He is in Beijing on business.
我的电脑坏了。 354345 My computer is broken.
你的电话号码是多少？ 354443415 What is your phone number?
请给我发个短信。 3331434 Please send me a text.
这里可以上网吗？ 4333435 Can I get online here?
我马上就到。 33444 I'll be right there.
我在门口等你。 342333 I'll wait for you at the door.
好久不见。 3354 Long time no see.
你最近怎么样？ 344354 How have you been?
我来介绍一下。 324424 Let me introduce you.
我姐姐比我大三岁。 33533414 My sister is three years older than me.
他们去年结婚了。 1542215 They married last year.
我儿子上小学了。 3254325 My son has started primary school.
奶奶的身体很好。 3551333 Grandma is in good health.
我很想念家人。 333412 I miss my family very much.
这是送给你的礼物。 44433534 This present is for you.
请把窗户打开。 331531 Please open the window.
别忘了关灯。 24511 Don't forget to turn off the light.
我先去洗个澡。 314343 I'll have a shower first.
冰箱里没有鸡蛋了。 11323145 There are no eggs left in the fridge.
我来洗碗吧。 32335 Let me wash up.
该起床了。 1325 Time to get up.
我昨晚睡得很晚。 3234533 I went to bed late last night.
别担心，慢慢来。 211442 Don't worry, take your time.
这是个好主意。 444335 That is a good idea.
祝你周末愉快。 431424 Have a good weekend.
今天天气很好。 111433 The weather is fine today.
很高兴认识你。 314453 Nice to meet you.
你叫什么名字？ 342525 What is your name?
我要一杯咖啡。 344111 I'll have a cup of coffee.
洗手间在哪里？ 331433 Where is the toilet?
这个菜很好吃。 454331 This dish is delicious.
地铁站远不远？ 434353 Is the metro station far?
我坐火车去北京。 3431431 I am taking the train to Beijing.
对不起，我来晚了。 4533235 Sorry I am late.
我家有四口人。 313432 There are four people in my family.
她是我的老师。 143531 She is my teacher.
我妹妹喜欢猫。 345351 My younger sister likes cats.
你在哪里工作？ 343314 Where do you work?
我每天七点起床。 3311332 I get up at seven every day.
周末你有空吗？ 143345 Are you free at the weekend?
我们一起去看电影。 35434443 Let's go and see a film together.
我的手机没电了。 3531245 My phone's battery is flat.
我给你打电话。 333344 I will call you.
祝你生日快乐！ 431444 Happy birthday!
`);

export const LONG_SENTENCES = rows(`
如果明天下雨，我们就不去了。 232143354245 If it rains tomorrow, we won't go.
虽然很累，但是我很开心。 1234443311 I am tired, but happy.
因为堵车，所以我迟到了。 1431333245 I was late because of the traffic.
他一边吃饭，一边看新闻。 1411441412 He watches the news while he eats.
我先去银行，然后去超市。 3142224414 I'll go to the bank first, then the supermarket.
天气越来越冷了。 1442435 The weather is getting colder and colder.
这家饭馆又便宜又好吃。 4143425431 This restaurant is both cheap and good.
除了英语，她还会说法语。 2513124133 Besides English, she speaks French.
只要努力，就一定能学好。 3434424223 Work hard and you are sure to learn it.
你想喝茶还是喝咖啡？ 331225111 Would you like tea or coffee?
我对中国历史很感兴趣。 3412433344 I am very interested in Chinese history.
我从来没去过南方。 32224521 I have never been to the south.
我打算明年去中国留学。 3342241222 I plan to study in China next year.
我已经习惯这里的生活了。 33124435125 I am used to life here now.
你能告诉我怎么去博物馆吗？ 324533542435 Could you tell me the way to the museum?
过了红绿灯再往右拐。 452414343 Turn right after the traffic lights.
我们好像坐错车了。 35344415 We seem to be on the wrong bus.
最后一班地铁是几点？ 441143433 When is the last metro train?
请出示您的护照。 3142544 Please show your passport.
我想要一个靠窗的座位。 3342441544 I would like a window seat.
我可以把行李放在这里吗？ 33332544435 May I leave my luggage here?
我们的飞机晚点了两个小时。 355113353432 Our plane was two hours late.
我在网上订了一个房间。 3434452421 I booked a room online.
能帮我叫一辆出租车吗？ 2134241115 Could you call me a taxi?
麻烦你帮我们拍张照片。 2531351144 Could you take a photo of us?
这里的风景真是太美了。 4351315435 The scenery here is really beautiful.
你们这里有什么特色菜？ 3543325444 What are your specialities?
我对花生过敏。 341143 I am allergic to peanuts.
剩下的菜可以打包吗？ 445433315 Can we take the rest home?
这是我第一次吃火锅。 443414131 This is my first time eating hot pot.
妈妈做的菜最好吃。 15454431 Mum's cooking is the best.
我想换一件大一点的。 334244435 I would like to change it for a larger one.
这个东西的质量怎么样？ 4515544354 How good is the quality of this?
我的快递还没有到。 35442234 My parcel hasn't come yet.
现在大家都用手机付钱。 4441143142 Everyone pays by phone now.
我的钱包忘在车上了。 352144145 I left my wallet on the bus.
这个月的房租已经交了。 4545213115 This month's rent has been paid.
我们下个星期搬家。 35451111 We are moving next week.
请帮我把箱子搬到楼上。 3133151424 Please help me carry the case upstairs.
我把房间打扫干净了。 332133145 I have cleaned the room.
洗衣机又出问题了。 31141425 The washing machine is playing up again.
我们的邻居非常热情。 355211242 Our neighbours are very friendly.
出门以前记得锁门。 12324532 Remember to lock up before you go out.
我的自行车被朋友借走了。 35421425435 A friend has borrowed my bicycle.
我想跟医生约个时间。 331111421 I would like an appointment with the doctor.
我从昨天晚上开始发烧。 3221351311 I have had a fever since last night.
每天锻炼对身体有好处。 3144413335 Daily exercise is good for you.
最近我总是睡不着。 44334442 I can never get to sleep lately.
希望你早日恢复健康。 143341441 I hope you get well soon.
我今天可能要加班。 31132411 I may have to work late today.
会议改到下午三点了。 443443135 The meeting has moved to three o'clock.
我已经把文件发给你了。 3313241335 I have sent you the file.
我想请两天假。 333314 I would like two days off.
有问题可以随时联系我。 3423322243 Get in touch any time you have a question.
这件事我们明天再商量。 4443521415 Let's talk this over tomorrow.
他正在找新的工作。 14431514 He is looking for a new job.
我需要更多时间准备。 314412134 I need more time to prepare.
谢谢大家的帮助和支持。 4541514212 Thank you all for your help and support.
我完全同意你的看法。 322243543 I quite agree with you.
让我再考虑一下。 4343424 Let me think it over.
这个问题没有那么简单。 4542234531 This problem is not that simple.
我不太明白你的意思。 324253545 I don't quite follow you.
你能举一个例子吗？ 32324455 Could you give an example?
这两个词有什么区别？ 434232512 What is the difference between these two words?
我觉得声调比汉字更难。 3251434442 I find tones harder than characters.
如果我说错了，请告诉我。 2331453453 If I say it wrong, please tell me.
你的发音进步了很多。 351144531 Your pronunciation has improved a lot.
我每天练习半个小时。 331424532 I practise for half an hour every day.
他终于通过了考试。 11214534 He passed the exam at last.
毕业以后你想做什么？ 443433425 What do you want to do after you graduate?
我们是在大学认识的。 354442455 We met at university.
她跟她妈妈一样高。 11115241 She is as tall as her mother.
小时候我住在农村。 32534421 I lived in the country as a child.
春节的时候我要回老家。 1252534231 I am going home for Spring Festival.
欢迎你有空来我家做客。 1233423144 Do come round when you have time.
真不好意思，让你久等了。 1434543335 I am so sorry to have kept you waiting.
到家以后给我发个消息。 4134331415 Send me a message when you get home.
请替我向你的父母问好。 3434354343 Please give my regards to your parents.
没想到在这里遇见你。 234443443 Fancy meeting you here.
我今天过得非常愉快。 311451224 I had a very good time today.
听说这部电影很不错。 114443324 I hear this film is very good.
比赛马上就要开始了。 343444135 The match is about to begin.
周末我一般在家看小说。 1434141431 At weekends I usually read novels at home.
这首歌我听过很多遍。 431315314 I have heard this song many times.
时间过得真快。 214514 How time flies.
不管多忙，都要按时吃饭。 4312144214 However busy you are, eat on time.
我的手机信号不太好。 353144243 My phone's signal isn't very good.
我把密码忘了。 334345 I have forgotten my password.
这里不可以抽烟。 4343311 You may not smoke here.
祝你一路平安。 432421 Have a safe journey.
`);
