// Pairs of words that differ in one consonant or vowel, by the group that a sound note names.

/** @import { Item } from "../types.js" */
import { rows } from "./rows.js";

/** @type {Record<string, {name: string, items: Item[]}>} */
export const CONTRASTS = {
  aspiration: {
    name: "Breath: b p, d t, g k",
    items: rows(`
爸，怕 44 dad · to fear
饱，跑 33 full · to run
肚，兔 44 belly · rabbit
大，踏 44 big · to tread
哥，科 11 elder brother · branch of study
狗，口 33 dog · mouth
鸡，七 11 chicken · seven
讲，抢 33 to speak · to snatch
在，菜 44 at · dish
早，草 33 early · grass
猪，出 11 pig · to go out
找，炒 33 to look for · to stir-fry
`),
  },
  sibilants: {
    name: "zh ch sh, z c s, j q x",
    items: rows(`
知，资 11 to know · funds
找，早 33 to look for · early
春，村 11 spring · village
炒，草 33 to stir-fry · grass
是，四 44 to be · four
山，三 11 mountain · three
知，鸡 11 to know · chicken
吃，七 11 to eat · seven
师，西 11 teacher · west
字，记 44 character · to remember
词，旗 22 word · flag
四，细 44 four · thin
`),
  },
  r_l_n: {
    name: "r, l and n",
    items: rows(`
热，乐(le4) 44 hot · happy
肉，漏 44 meat · to leak
入，路 44 to enter · road
蓝，男 22 blue · male
老，脑 33 old · brain
流，牛 22 to flow · cow
里，你 33 inside · you
然，难 22 so · difficult
绕，闹 44 to wind · noisy
`),
  },
  nasals: {
    name: "-n and -ng",
    items: rows(`
饭，放 44 meal · to put
山，伤 11 mountain · injury
分，风 11 minute · wind
真，蒸 11 real · to steam
心，星 11 heart · star
金，京 11 gold · capital
钱，墙 22 money · wall
船，床 22 boat · bed
晚，网 33 late · net
`),
  },
  u_umlaut: {
    name: "ü, u and i",
    items: rows(`
绿，路 44 green · road
女，努 33 female · to strive
鱼，无 22 fish · without
去，气 44 to go · air
雨，椅 33 rain · chair
绿，力 44 green · strength
月，夜 44 moon · night
全，钱 22 whole · money
云，银 22 cloud · silver
`),
  },
  vowels: {
    name: "The vowels of zi, zhi, e",
    items: rows(`
四，色 44 four · colour
次，测 44 a time · to measure
是，社 44 to be · society
十，蛇 22 ten · snake
吃，车 11 to eat · car
日，热 44 sun · hot
纸，者 33 paper · one who
`),
  },
};
