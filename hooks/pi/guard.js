// Puts each tool call and its result to sayso, and its questions to the human.
import { pin } from "../shim/client.js";
import { historyOf, recordInput, rootOf } from "./conversation.js";

/**
 * @param {import("./pi.d.ts").API} pi
 * @param {import("../shim/client.js").Client} client
 */
export function guard(pi, client) {
  recordInput(pi);

  // pi shows one dialog at a time, and a script's calls may come together.
  /** @type {Promise<unknown>} */
  let dialogs = Promise.resolve();

  pi.on("tool_call", async (event, ctx) => {
    const { signal } = ctx;
    const call = { ...identify(event, ctx), arguments: pin(event.input) };
    /** @param {string} question */
    const confirm = (question) => {
      const answer = dialogs.then(() => ctx.ui.confirm(`Run this ${event.toolName} call?`, question, { signal }));
      dialogs = answer.catch(() => {});
      return answer;
    };
    const background = async () => ({ history: historyOf(ctx) });
    // A subagent's dialog would go to the program that started it.
    const ask = ctx.hasUI && rootOf(ctx).own ? confirm : undefined;
    const reason = await client.refusal(call, { background, ask, signal });
    return reason === undefined ? undefined : { block: true, reason };
  });

  // A blocked call has no such event.
  pi.on("tool_result", (event, ctx) => client.finished(identify(event, ctx), event.isError));
}

/**
 * @param {{toolCallId: string, toolName: string}} event
 * @param {import("./pi.d.ts").Context} ctx
 */
function identify({ toolCallId, toolName }, ctx) {
  const root = rootOf(ctx);
  return { conversation: root.id, id: toolCallId, tool: toolName, dir: ctx.cwd, project: root.cwd };
}
