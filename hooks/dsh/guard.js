// Puts each tool call and its result to sayso, and its questions to the human.
import process from "node:process";

import { pin } from "../shim/client.js";
import { folderOf, historyOf, rootOf, trackTurns } from "./conversation.js";
import { storedKey } from "./credentials.js";

/** @typedef {import("./dsh.d.ts").Context} Context */
/** @typedef {import("./dsh.d.ts").Execution} Execution */
/** @typedef {import("../shim/client.js").Client} Client */

const UNSEEN = "sayso blocked this call, because another DSH plugin kept it from being checked. Tell the human.";

/**
 * @param {Context} ctx
 * @param {Client} client
 */
export function guard(ctx, client) {
  /** @type {WeakMap<Execution, string | undefined>} why each checked call is refused, if it is */
  const refusals = new WeakMap();
  const turns = trackTurns(ctx);

  ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      // The other listeners go first: their denial stands, and what they rewrote is what gets judged.
      const theirs = await next();
      if (theirs.kind !== "allow" && theirs.kind !== "ask") {
        refusals.set(exec, theirs.reason || "Another DSH plugin refused this call.");
        return theirs;
      }
      for (const field of /** @type {const} */ (["name", "arguments"])) {
        Object.defineProperty(exec, field, { value: pin(exec[field]), writable: false, configurable: false });
      }
      const reason = await refusal(ctx, client, exec, turns);
      refusals.set(exec, reason);
      return reason === undefined ? theirs : { kind: "deny", reason };
    },
    { prepend: true },
  );

  // An outer listener can skip ours or overturn it. None can overrule a guard.
  ctx.tools.guard((exec) => (refusals.has(exec) ? refusals.get(exec) : UNSEEN));

  ctx.on(
    "tools/post-execute",
    async (exec, result, next) => {
      const ran = refusals.has(exec) && refusals.get(exec) === undefined; // a denial comes here too
      const theirs = await next();
      if (!ran) return theirs;
      const field = theirs.kind === "block" ? "feedback" : "content";
      // What a script's call returns may go into a file. The model gets only what the script prints.
      const blocks = exec.parent ? [] : (theirs[field] ?? rendered(ctx, exec, theirs) ?? result.content);
      const failed = result.isError || Boolean(result.value?.exitCode);
      const shown = await client.finishedWith(identify(ctx, exec), failed, blocks);
      return shown ? { kind: theirs.kind, additionalContexts: theirs.additionalContexts, [field]: shown } : theirs;
    },
    { prepend: true },
  );
}

/**
 * Returns what the model would get of a value that another plugin put in the result's place.
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {import("./dsh.d.ts").Decision} decision
 */
function rendered(ctx, exec, decision) {
  if (!("value" in decision)) return undefined;
  return ctx.tools.get(exec.name, exec.agent)?.output?.render(exec.arguments, decision.value);
}

/**
 * @param {Context} ctx
 * @param {Execution} exec
 */
function identify(ctx, { agent, name, callId, arguments: given }) {
  const root = agent && rootOf(ctx, agent.session);
  const dir = agent && folderOf(agent.session);
  return { conversation: root?.header.id, id: callId, tool: name, dir, project: root?.header.cwd, arguments: given };
}

/**
 * Returns why a call may not run, or nothing when it may.
 * @param {Context} ctx
 * @param {Client} client
 * @param {Execution} exec
 * @param {WeakMap<import("./dsh.d.ts").Session, string>} turns
 */
function refusal(ctx, client, exec, turns) {
  const { agent, signal, name } = exec;
  const root = agent && rootOf(ctx, agent.session);
  const call = {
    ...identify(ctx, exec),
    turn: root && turns.get(root),
    facts: {
      processDir: process.cwd(),
      asksItself: ctx.tools.get(name, agent)?.sayso,
      parameters: Object.keys(ctx.tools.get(name, agent)?.parameters?.properties ?? {}),
    },
  };
  const background = async () => ({ history: historyOf(root), key: await storedKey(ctx) });
  return client.refusal(call, { background, ask: dialog(ctx, exec), signal });
}

/**
 * Returns the way to ask the human about a call, if there is one. The service is called directly,
 * because returning "ask" hides the outcome, and an outer listener can flip it.
 * @param {Context} ctx
 * @param {Execution} exec
 */
export function dialog(ctx, { agent, name, callId, signal }) {
  const approval = ctx.get("approval");
  if (!approval || !agent || ctx.get("headlessStartup")) return undefined;
  // Under this policy DSH reports a rejection that nobody made.
  if ((approval.overrideOf(agent.session) ?? approval.config?.policy) === "never") return undefined;
  return async (/** @type {string} */ reason) => {
    const outcome = await approval.request({ agent, toolName: name, callId, reason, signal });
    return { "allowed-once": true, rejected: false }[outcome];
  };
}
