// The shims' way to the advisory features. It carries data and holds no judgement.
// advice/serve.go is the other end.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {import("./methods.d.ts").Methods} Methods */
/** @typedef {import("./methods.d.ts").Scope} Scope */
/** @typedef {{result?: any, notice?: string, error?: string}} Response */
/** @typedef {{scope?: Scope, signal?: AbortSignal, timeout?: number}} Options */

/** The folder that holds the jev-decision skill. */
export const SKILLS = fileURLToPath(new URL("skills", import.meta.url));

// The other end has shorter deadlines; these are for when it hangs.
const DEADLINE_MS = 60_000;
const START_MS = 3_000;
const IDLE_MS = 10 * 60_000;

/** Starts "sayso jev serve" when needed, and keeps it while it is used, so that its connection stays warm. */
export class Advisor {
  #client;
  #host;
  /** @type {import("node:child_process").ChildProcessByStdio<any, any, null> | undefined} */
  #server;
  /** @type {Map<number, (response: Response) => void>} */
  #waiting = new Map();
  #lastID = 0;
  /** @type {NodeJS.Timeout | undefined} */
  #idle;

  /**
   * @param {import("./client.js").Client} client
   * @param {string} host
   */
  constructor(client, host) {
    this.#client = client;
    this.#host = host;
  }

  /** Returns what the shim should register. Many sessions ask for nothing more, so the server is let go. */
  async describe() {
    try {
      return await this.ask("describe", {}, { timeout: START_MS });
    } finally {
      this.close();
    }
  }

  /**
   * For what somebody asked for: it rejects with the reason if there is no result.
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {unknown} params
   * @param {Options & {tell?: (notice: string) => void}} [options]
   * @returns {Promise<Methods[Name]>}
   */
  async ask(method, params, { scope, signal, tell, timeout = DEADLINE_MS } = {}) {
    signal?.throwIfAborted();
    const id = ++this.#lastID;
    const line = JSON.stringify({ id, method, scope, params }) + "\n";
    const server = (this.#server ??= this.#start());
    /** @type {Response} */
    const { result, notice, error } = await new Promise((resolve) => {
      const cancel = () => settle({ error: "cancelled" });
      // This timer alone keeps the host from exiting while it waits.
      const timer = setTimeout(() => this.#drop(server, "sayso did not answer in time"), timeout);
      const settle = (/** @type {Response} */ response) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
        this.#waiting.delete(id);
        resolve(response);
      };
      signal?.addEventListener("abort", cancel);
      this.#waiting.set(id, settle);
      server.stdin.write(line);
    });
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.close(), IDLE_MS).unref();
    if (error) throw new Error(error);
    if (notice) tell?.(notice);
    return result;
  }

  /**
   * For what runs unasked: on any failure it tells the user and returns nothing.
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {unknown} params
   * @param {Options & {tell: (notice: string) => void}} options
   * @returns {Promise<Methods[Name] | undefined>}
   */
  async consult(method, params, options) {
    try {
      return await this.ask(method, params, options);
    } catch (error) {
      if (!options.signal?.aborted) options.tell(`sayso: Jev was unavailable, so nothing was changed: ${error}`);
      return undefined;
    }
  }

  /** Ends the server; the next request starts another. */
  close() {
    if (this.#server) this.#drop(this.#server, "the session ended");
  }

  #start() {
    const { program, args, env } = this.#client.command(["jev", "serve", this.#host]);
    const server = spawn(program, args, { env, cwd: env.HOME, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    server.on("error", (error) => this.#drop(server, error.message));
    server.on("close", () => this.#drop(server, "sayso ended without an answer"));
    server.stdin.on("error", () => {}); // "close" follows
    createInterface({ input: server.stdout }).on("line", (line) => {
      try {
        const response = JSON.parse(line);
        this.#waiting.get(response.id)?.(response);
      } catch {
        this.#drop(server, "sayso's answer was not JSON");
      }
    });
    for (const handle of /** @type {{unref?(): void}[]} */ ([server, server.stdin, server.stdout])) handle.unref?.();
    return server;
  }

  /**
   * @param {import("node:child_process").ChildProcess} server
   * @param {string} error
   */
  #drop(server, error) {
    if (this.#server !== server) return;
    this.#server = undefined;
    server.kill("SIGKILL");
    for (const settle of this.#waiting.values()) settle({ error });
  }
}

/**
 * Returns what jev_gate needs to judge a command against the human's words, and nothing for other tools.
 * @param {string} tool
 * @param {() => object | Promise<object>} conversation the fields of a call that the guard's shim would send
 */
export async function callFor(tool, conversation) {
  return tool === "jev_gate" ? { event: "call", tool, arguments: {}, ...(await conversation()) } : undefined;
}
