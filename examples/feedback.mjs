// Live feedback on 16 kHz PCM from standard input: node feedback.mjs URL PROMPT
import { connect } from "../client_demo/sisheng.js";

const [url, prompt] = process.argv.slice(2);
const client = await connect(url);
const attempt = client.start({ sampleRate: 16000, prompt });
attempt.on("syllable", (heard) => heard.final && console.log(heard.index, heard.tone, heard.verdict));
for await (const pcm of process.stdin) attempt.send(pcm);
await attempt.end();
client.close();
