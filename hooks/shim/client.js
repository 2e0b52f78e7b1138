// The client that every shim uses to reach sayso's binaries. It carries data and holds no judgement.
// protocol.go is the other end.
import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

// No host limits how long a plugin may take. The engine's own deadline is shorter.
const DEADLINE_MS = 30_000;
const MAX_OUTPUT = 64 << 20;
const MAX_REPEATED = 1 << 16; // of the arguments that go with a result, which tell what file it came from
const MAX_CHECKED = 7 << 20; // of output, within the limit on a payload
const ON_PATH = "sayso-hook";
const CANCELLED = "The call was cancelled.";

/**
 * @typedef {object} Call
 * @property {string} [conversation] the root conversation, also for a subagent's call
 * @property {string} [turn] stands for the human's message that led to it
 * @property {string} id
 * @property {string} tool
 * @property {unknown} arguments
 * @property {string} [dir] the folder that relative paths start from
 * @property {string} [project] where the conversation started
 * @property {object} [facts] what else the host's adapter needs for every call
 */

/**
 * @typedef {object} Helpers
 * @property {() => Promise<{history: object, key?: string}>} background what only a call that needs the
 *   human's say-so has to send
 * @property {(question: string) => Promise<boolean | undefined>} [ask] the host's dialog, if it has one here;
 *   it gives nothing when the question reached nobody
 * @property {AbortSignal} [signal]
 */

/**
 * @typedef {object} Verdict
 * @property {"pass" | "ask" | "deny"} decision
 * @property {string} message for the human on "ask", for the agent on "deny"
 * @property {string} [declined] for the agent, when the human says no
 */

export class Client {
  #host;
  #env;
  #removal;

  /**
   * @param {string} host the HOST of "sayso hook HOST"
   * @param {NodeJS.ProcessEnv} env all that the binaries inherit; nothing from a project's .env belongs in it
   * @param {string} removal how to take the shim out when sayso is gone
   */
  constructor(host, env, removal) {
    this.#removal = removal;
    this.#host = host;
    this.#env = env;
  }

  /**
   * Returns why a call may not run, or nothing when it may. Any failure is such a reason.
   * @param {Call} call
   * @param {Helpers} helpers
   * @returns {Promise<string | undefined>}
   */
  async refusal(call, { background, ask, signal }) {
    try {
      const verdict = await this.#judge({ event: "call", ...call, canAsk: ask !== undefined }, background, signal);
      if (verdict.decision === "pass") return undefined;
      if (verdict.decision === "deny" || !ask) return verdict.message;

      const yes = await ask(verdict.message);
      if (signal?.aborted) return CANCELLED;
      if (yes === undefined) return await this.refusal(call, { background, signal });
      // The human's choice stands even if it cannot be recorded.
      await this.#hook(
        { event: "answer", conversation: call.conversation, id: call.id, yes },
        timeLimit(DEADLINE_MS),
      ).catch(() => {});
      return yes ? undefined : verdict.declined;
    } catch (error) {
      return signal?.aborted ? CANCELLED : this.#broken(error);
    }
  }

  /**
   * Tells sayso that a call which it let through is over. It never fails: without an answer, the output is withheld.
   * @param {Call} call
   * @param {boolean} failed
   * @param {string[]} [output] the texts that the model would get
   * @returns {Promise<string[] | undefined>} what it gets in their place, if they change
   */
  async finished({ conversation, id, tool, dir, project, arguments: given }, failed, output = []) {
    const fits = Buffer.byteLength(JSON.stringify(output)) <= MAX_CHECKED;
    const repeated = JSON.stringify(given ?? {}).length <= MAX_REPEATED ? given : undefined;
    const result = { event: "result", conversation, id, tool, dir, project, failed, arguments: repeated };
    try {
      const reply = await this.#hook({ ...result, ...(fits ? { output } : { unread: true }) }, timeLimit(DEADLINE_MS));
      return outputIn(reply, output.length);
    } catch (error) {
      const notice =
        `The call ran, but sayso withheld its output, because it could not check that for secrets: ` +
        `${fits ? describe(error) : "it is too large"}. Do not repeat a call that changes something. ` +
        "Ask for less output; if that fails too, tell the human to run `sayso doctor`.";
      return output.map(() => notice);
    }
  }

  /**
   * Is {@link finished} for output in blocks, of which only text is sent.
   * @template {{type: string, text?: string, resource?: {text?: string}}} Block
   * @param {Call} call
   * @param {boolean} failed
   * @param {readonly Block[]} [blocks]
   * @returns {Promise<Block[] | undefined>}
   */
  async finishedWith(call, failed, blocks = []) {
    const texts = blocks.map((block) => block.text ?? block.resource?.text ?? "");
    const shown = await this.finished(call, failed, texts);
    return shown?.map((text, i) => {
      const block = blocks[i];
      if (text === texts[i] || texts[i] === "") return block;
      return block.resource ? { ...block, resource: { ...block.resource, text } } : { ...block, text };
    });
  }

  /**
   * Says how to start the sayso command.
   * @param {string[]} args
   */
  command(args) {
    const { hook, home } = installed();
    const program = hook === ON_PATH ? "sayso" : join(dirname(hook), "sayso");
    return { program, args: [...args, "--home", home], env: { ...this.#env, HOME: home } };
  }

  /**
   * @param {object} payload
   * @param {Helpers["background"]} background
   * @param {AbortSignal} [signal]
   */
  async #judge(payload, background, signal) {
    const deadline = timeLimit(DEADLINE_MS, signal);
    const reply = await this.#hook(payload, deadline);
    if (reply !== '{"decision":"history"}') return verdictIn(reply);
    const more = await untilAborted(deadline, background).catch((error) => ({ historyError: describe(error) }));
    return verdictIn(await this.#hook({ ...payload, ...more }, deadline));
  }

  /**
   * @param {object} payload
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  #hook(payload, signal) {
    return new Promise((resolve, reject) => {
      const { hook, home } = installed();
      const input = JSON.stringify(payload);
      const args = [this.#host, "--home", home];
      const env = { ...this.#env, HOME: home };
      const options = { cwd: home, env, signal, maxBuffer: MAX_OUTPUT, windowsHide: true };
      const child = execFile(hook, args, { ...options, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
        const fail = (/** @type {string} */ how) => reject(new Error(`${hook} ${how}`));
        if (!error) resolve(stdout.trim());
        else if (typeof error.code === "number") fail(`ended with status ${error.code}: ${excerpt(stderr)}`);
        else if (error.code === "ENOENT") fail("is missing");
        else if (signal.reason?.name === "TimeoutError") fail("did not answer in time");
        else reject(error);
      });
      // A program that ends early breaks the pipe; its status says more than that error does.
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  /** @param {unknown} error */
  #broken(error) {
    return (
      `sayso could not check this call, so it was blocked: ${describe(error)}.\n` +
      "Stop, and tell the human. In a terminal they can run `sayso doctor`, or, if sayso was moved or removed, " +
      `put it back and run \`sayso install ${this.#host}\`. To go on without the guard, they can ${this.#removal}.`
    );
  }
}

/**
 * Returns what "sayso install" pinned; a package added straight from a clone has no pin.
 * It is read for each call, so installing again mends a host that is running.
 * @returns {{hook: string, home: string}}
 */
function installed() {
  try {
    return JSON.parse(readFileSync(new URL("installed.json", import.meta.url), "utf8"));
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") throw error;
    return { hook: ON_PATH, home: homedir() };
  }
}

/**
 * @param {string} reply
 * @returns {Verdict}
 */
function verdictIn(reply) {
  try {
    const verdict = JSON.parse(reply);
    const texts = { pass: [], deny: ["message"], ask: ["message", "declined"] };
    // DSH runs a call whose denial has no reason.
    if (texts[/** @type {Verdict} */ (verdict).decision].every((name) => isText(verdict[name]))) return verdict;
  } catch {
    // Not a verdict either.
  }
  throw new Error(`its answer was not a verdict: ${excerpt(reply)}`);
}

/**
 * @param {string} reply
 * @param {number} count how many texts were sent
 * @returns {string[] | undefined}
 */
function outputIn(reply, count) {
  const { output, message } = JSON.parse(reply);
  if (output === null) return undefined;
  if (Array.isArray(output) && output.length === count) return output;
  throw new Error(excerpt(message ?? reply));
}

const isText = (/** @type {unknown} */ value) => typeof value === "string" && value !== "";
const excerpt = (/** @type {string} */ text) => JSON.stringify(text.trim().slice(0, 300));
const describe = (/** @type {unknown} */ error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
function timeLimit(ms, signal) {
  const timeout = AbortSignal.timeout(ms);
  // Node may collect a timeout that only a combined signal refers to, unless it has a listener.
  timeout.addEventListener("abort", () => {});
  return signal ? AbortSignal.any([timeout, signal]) : timeout;
}

/**
 * @template T
 * @param {AbortSignal} signal
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
function untilAborted(signal, work) {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    work().then(resolve, reject);
  });
}

/**
 * Freezes arguments all the way down, so that what was judged is what runs.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function pin(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(pin);
  return value;
}

/**
 * Returns the text blocks of a message, without its images, reasoning and tool calls.
 * @param {string | {type: string, text?: string}[] | undefined} content
 */
export function textOf(content = []) {
  if (typeof content === "string") return content;
  return content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}
