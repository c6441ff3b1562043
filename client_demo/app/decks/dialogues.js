// Short dialogues by their titles. Two people speak in turn.

/** @import { Item } from "../types.js" */
import { rows } from "./rows.js";

/** @type {Record<string, Item[]>} */
export const DIALOGUES = {
  "Meeting someone": rows(`
你好，我叫李明。 333432 Hello, I am Li Ming.
你好，我姓王。 33342 Hello, my surname is Wang.
你是老师吗？ 34315 Are you a teacher?
不是，我是学生。 243425 No, I am a student.
认识你很高兴。 453314 I am glad to meet you.
`),
  "In a café": rows(`
你想喝什么？ 33125 What would you like to drink?
一杯绿茶，谢谢。 414245 A green tea, thank you.
要大杯还是小杯？ 4412531 Large or small?
小杯就可以。 31433 Small is fine.
好的，十五块。 35234 Right, fifteen yuan.
`),
  "At the market": rows(`
香蕉怎么卖？ 11354 How much are the bananas?
六块钱一斤。 44241 Six yuan for half a kilo.
我要两斤。 3431 I'll take a kilo.
还要别的吗？ 24255 Anything else?
不要了，谢谢。 24545 No, thank you.
`),
  "Asking the way": rows(`
请问，车站在哪里？ 3414433 Excuse me, where is the station?
在那个银行后面。 4452245 Behind that bank.
离这里远吗？ 24335 Is it far from here?
不远，走五分钟就到。 43331144 No, it is a five-minute walk.
太谢谢你了。 44535 Thank you so much.
`),
  "Making plans": rows(`
你星期六有时间吗？ 31143215 Are you free on Saturday?
有，什么事？ 3254 Yes, what is it?
我们去爬山吧。 354215 Let's go hiking.
好，几点出发？ 33311 Good, when do we set off?
早上七点，不见不散。 35132424 At seven. Be there!
`),
  "At the doctor's": rows(`
你哪里不舒服？ 333415 What is the trouble?
我肚子疼。 3452 My stomach hurts.
从什么时候开始的？ 22525135 When did it start?
从今天早上。 21135 This morning.
我给你开一点药。 3331434 I'll prescribe you some medicine.
`),
  "At a hotel": rows(`
请问还有房间吗？ 3423215 Do you have a room free?
有，您住几天？ 32431 Yes. For how many nights?
我住三天。 3411 Three nights.
这是您的房卡。 442523 Here is your key card.
电梯在哪里？ 41433 Where is the lift?
就在您的左边。 442535 Just on your left.
`),
  "On the phone": rows(`
请问张老师在吗？ 3413145 May I speak to Mr Zhang?
他刚才出去了。 112145 He has just gone out.
他什么时候回来？ 1252525 When will he be back?
大概下午两点。 444333 At about two.
那我下午再打。 434343 Then I'll call again this afternoon.
`),
};
