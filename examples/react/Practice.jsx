import { useState } from "react";
import { Client, openMicrophone } from "sisheng";
import "sisheng/board";

const client = new Client("http://127.0.0.1:8765");

export function Practice({ prompt }) {
  const [attempt, setAttempt] = useState(null);
  const [message, setMessage] = useState("");

  async function speak() {
    const microphone = await openMicrophone();
    const next = client.listen(microphone, { prompt, autoEnd: true });
    setAttempt(next);
    const { score, problem } = await next.result.finally(() => microphone.close());
    setMessage(problem?.text ?? (score === null ? "Too close to call" : `${score}%`));
  }

  return (
    <>
      <button onClick={() => speak().catch((error) => setMessage(error.message))}>Say {prompt}</button>
      <sisheng-board attempt={attempt} />
      <output>{message}</output>
    </>
  );
}
