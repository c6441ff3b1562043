// Drives sisheng.js in Node for test_javascript_client.py, which restarts the server on "restart".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client, connect } from "../../client_demo/sisheng.js";

const [url, token, path, prompt] = process.argv.slice(2);
const audio = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
const until = (client, state) => new Promise((done) => client.on("status", (s) => s.state === state && done(s)));
const speak = (client, options) => {
  const attempt = client.start({ sampleRate: 16000, prompt, ...options });
  attempt.send(audio);
  return attempt;
};
const tones = (result) => result.syllables.map(({ tone }) => tone);

await assert.rejects(connect(url), { code: "unauthorized" });
assert.equal((await until(new Client(url, { token: "wrong" }), "closed")).error.code, "unauthorized");

(await connect(`${url}#token=${encodeURIComponent(token)}`)).close();

// Calls may come before the socket is open, and each attempt gets its own events.
const client = new Client(url, { token });
const refused = speak(client, { prompt: "hello there" });
const halfEmoji = speak(client, { prompt: "\ud83d" });
const cancelled = speak(client);
cancelled.on("syllable", () => assert.fail("a cancelled attempt must be silent"));
cancelled.cancel();
const unended = speak(client);
const last = speak(client, { keepAudio: true });
await assert.rejects(refused.result, { code: "bad_prompt" });
await assert.rejects(halfEmoji.ready, { code: "bad_message" });
await assert.rejects(cancelled.result, { code: "cancelled" });
assert.deepEqual(tones(await unended.result), [4, 2, 3, 1]);
assert.deepEqual(tones(await last.end()), [4, 2, 3, 1]);

const correction = await client.correct({ tones: [2, null, null, null] });
assert.deepEqual(correction.changed, [true, false, false, false]);
assert.equal(Buffer.from(correction.wav.subarray(0, 4)).toString(), "RIFF");
assert.equal((await client.melody(prompt)).spans.length, 4);
assert.equal((await client.read("马"))[0].marked, "mǎ");
await assert.rejects(client.read("hello there"), { code: "bad_prompt" });
assert.ok((await client.words(1)).length > 100);
assert.deepEqual(await client.clips(), []);
await assert.rejects(client.clip("none"), { code: "not_found" });

const interrupted = speak(client);
await interrupted.ready;
const learned = client.voice.seconds;
const lost = until(client, "reconnecting");
console.log("restart");
await assert.rejects(interrupted.result, { code: "disconnected" });
await lost;
await until(client, "open");
const again = await speak(client).end();
assert.deepEqual(tones(again), [4, 2, 3, 1]);
assert.ok(again.voice.seconds >= learned);

// The second server soon drops an idle client, which comes back only when it is used.
await until(client, "idle");
assert.equal((await client.read("好")).length, 1);
client.close();
await assert.rejects(client.read("好"), { code: "closed" });
console.log("done");
