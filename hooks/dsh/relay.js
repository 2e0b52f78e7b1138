// The way to "sayso evolution", which words every dialog and makes every judgement.
// review/evolution/serve.go is the other end.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { textOf } from "../shim/client.js";
import { folderOf } from "./conversation.js";
import { dialog } from "./guard.js";

/** @typedef {import("./dsh.d.ts").Context} Context */
/** @typedef {import("./dsh.d.ts").Execution} Execution */

/**
 * Puts one request to sayso, does what it asks for meanwhile, and returns its result.
 * @param {Context} ctx
 * @param {import("../shim/client.js").Client} client
 * @param {string} method
 * @param {{exec?: Execution, base?: string}} [about]
 * @returns {Promise<any>}
 */
export async function relay(ctx, client, method, { exec, base } = {}) {
  const request = { method, base, dsh: launch(ctx), call: exec && callOf(ctx, exec) };
  const { program, args, env } = client.command(["evolution"]);
  const child = spawn(program, args, { env, cwd: env.HOME, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  let failure = new Error("sayso ended without an answer");
  child.on("error", (error) => (failure = error));
  child.stdin.on("error", () => {}); // its output ends too
  const send = (/** @type {object} */ message) => child.stdin.write(JSON.stringify(message) + "\n");
  // The end of its input, unlike a signal, lets sayso undo what it has begun.
  const end = () => child.stdin.end();
  exec?.signal?.addEventListener("abort", end);
  try {
    send(request);
    for await (const line of createInterface({ input: child.stdout })) {
      const message = JSON.parse(line);
      if (message.error) throw new Error(message.error);
      if (!message.do || !exec) return message.result;
      const action = hostActions(ctx, exec)[message.do];
      await action(message.with).then(
        (result) => send({ result }),
        (error) => send({ error: String(error) }),
      );
    }
    throw failure;
  } finally {
    exec?.signal?.removeEventListener("abort", end);
    end();
  }
}

/** @param {Context} ctx */
function launch(ctx) {
  const script = realpathSync(process.argv[1]);
  return {
    node: process.execPath,
    nodeFlags: [...process.allowedNodeEnvironmentFlags],
    script,
    modules: createRequire(script).resolve.paths("any-package"),
    profile: resolve(fileURLToPath(ctx.root.baseUrl)),
    observer: fileURLToPath(new URL("trial.js", import.meta.url)),
  };
}

/**
 * @param {Context} ctx
 * @param {Execution} exec
 */
function callOf(ctx, { callId, name, arguments: args, agent }) {
  // A preset's name proves nothing: any folder can have it.
  const inPreset = ctx.tools.get("capability_resolve", agent)?.sayso === true;
  const dir = agent && folderOf(agent.session);
  return { id: callId, tool: name, arguments: args, agent: agent?.session.header.id, dir, inPreset };
}

/**
 * Returns what sayso can have DSH do during a call.
 * @param {Context} ctx
 * @param {Execution} exec
 * @returns {Record<string, (argument: any) => Promise<unknown>>}
 */
function hostActions(ctx, exec) {
  const { agent, signal } = exec;
  return {
    async choose(question) {
      const asked = ctx.get("userQuestions")?.ask({ questions: [{ id: "sayso", ...question }], agent, signal });
      if (!asked) throw new Error("DSH has no way to ask the human here");
      return asked.then(
        ({ answers }) => answers[0] ?? {},
        (error) => (["ASK_CANCELLED", "ASK_ABORTED"].includes(error.code) ? {} : Promise.reject(error)),
      );
    },
    async approve(reason) {
      const yes = await dialog(ctx, exec)?.(reason);
      if (yes === undefined) throw new Error("the human gave no answer, or DSH's permission mode shows no approvals");
      return yes;
    },
    async abilities() {
      const skills = (await ctx.get("skills")?.list({ cwd: agent && folderOf(agent.session), scope: agent })) ?? [];
      const all = [...ctx.tools.schemas(agent), ...skills.filter(({ invocation }) => invocation.modelInvocable)];
      return all.map(({ name, description }) => ({ name, description }));
    },
    async execute(call) {
      const result = await ctx.tools.execute({ ...call, callId: randomUUID(), agent, signal });
      if (result.isError) throw new Error(textOf(result.content));
      return result.value;
    },
    async modelKey() {
      const found = await ctx.get("credentials")?.resolve("DEEPSEEK_API_KEY");
      if (!found || found.source === "project-env") throw new Error("a trial needs your own DEEPSEEK_API_KEY");
      return found.value;
    },
  };
}
