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

  /** @type {Map<string, import("../shim/client.js").Call>} the calls that were let through and have no result yet */
  const running = new Map();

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
    if (reason !== undefined) return { block: true, reason };
    running.set(call.id, call);
    return undefined;
  });

  /** @param {import("./pi.d.ts").Outcome} event */
  async function finish({ toolCallId, parentToolCallId, isError, content }) {
    const call = running.get(toolCallId);
    running.delete(toolCallId);
    // What a script's call returns may go into a file. The model gets only what the script prints.
    const shown = call && (await client.finishedWith(call, isError, parentToolCallId ? [] : content));
    return shown && { content: shown };
  }
  pi.on("tool_result", finish);
  pi.on("tool_execution_end", finish); // all there is of a call that a later extension blocked
}

/**
 * @param {{toolCallId: string, toolName: string}} event
 * @param {import("./pi.d.ts").Context} ctx
 */
function identify({ toolCallId, toolName }, ctx) {
  const root = rootOf(ctx);
  return { conversation: root.id, turn: root.turn, id: toolCallId, tool: toolName, dir: ctx.cwd, project: root.cwd };
}
