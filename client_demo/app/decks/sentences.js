// Short everyday sentences. Tones are as written before third-tone sandhi.

import { rows } from "./rows.js";

export const SENTENCES = rows(`
我想喝茶。 3312 I would like some tea.
今天天气很好。 111433 The weather is fine today.
很高兴认识你。 314453 Nice to meet you.
你叫什么名字？ 342525 What is your name?
我在学中文。 34212 I am learning Chinese.
请再说一遍。 34124 Please say that again.
请说慢一点。 31443 Please speak more slowly.
我听不懂。 3153 I don't understand.
这个多少钱？ 45152 How much is this?
太贵了。 445 That is too expensive.
我要一杯咖啡。 344111 I'll have a cup of coffee.
洗手间在哪里？ 331433 Where is the toilet?
现在几点？ 4433 What time is it?
我们明天见。 35214 See you tomorrow.
你吃饭了吗？ 31455 Have you eaten?
我不吃肉。 3414 I don't eat meat.
这个菜很好吃。 454331 This dish is delicious.
请给我菜单。 33341 The menu, please.
可以刷卡吗？ 33135 Can I pay by card?
地铁站远不远？ 434353 Is the metro station far?
我坐火车去北京。 3431431 I am taking the train to Beijing.
前面往左走。 24333 Turn left up ahead.
我迷路了。 3245 I am lost.
你能帮我吗？ 32135 Can you help me?
没问题。 242 No problem.
不用客气。 2445 You are welcome.
对不起，我来晚了。 4533235 Sorry I am late.
我家有四口人。 313432 There are four people in my family.
她是我的老师。 143531 She is my teacher.
我妹妹喜欢猫。 345351 My younger sister likes cats.
你在哪里工作？ 343314 Where do you work?
我每天七点起床。 3311332 I get up at seven every day.
周末你有空吗？ 143345 Are you free at the weekend?
我们一起去看电影。 35434443 Let's go and see a film together.
外面下雨了。 44435 It has started raining.
别忘了带伞。 24543 Don't forget your umbrella.
我有点累。 3334 I am a little tired.
我的手机没电了。 3531245 My phone's battery is flat.
等我五分钟。 33311 Give me five minutes.
我给你打电话。 333344 I will call you.
祝你生日快乐！ 431444 Happy birthday!
路上小心。 4531 Take care on the way.
`);
