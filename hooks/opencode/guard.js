// Puts each tool call and its result to sayso. OpenCode gives a plugin no way to ask the human.
import process from "node:process";

import { pin } from "../shim/client.js";
import { historyOf, markPrompts, rootFinder } from "./conversation.js";

/**
 * @param {import("./opencode.d.ts").Input} input
 * @param {import("../shim/client.js").Client} client
 * @returns {import("./opencode.d.ts").Hooks}
 */
export function guard(input, client) {
  const rootOf = rootFinder(input);
  /** @type {import("./opencode.d.ts").Config} */
  let config = {};
  /** @type {Map<string, import("../shim/client.js").Call>} the calls that were let through and have no result yet */
  const running = new Map();
  /** @type {Map<string, string>} by session */
  const turns = new Map();
  /** @type {Promise<unknown>} the failures that sayso is being told of */
  let failures = Promise.resolve();

  /**
   * @param {{sessionID: string, callID?: string}} which
   * @param {boolean} failed
   * @param {import("./opencode.d.ts").Output} [result] whose text is replaced in place
   */
  async function finish({ sessionID, callID }, failed, result) {
    const call = running.get(`${sessionID} ${callID}`);
    running.delete(`${sessionID} ${callID}`);
    if (!call) return;
    if (typeof result?.output === "string") {
      [result.output] = (await client.finished(call, failed, [result.output])) ?? [result.output];
    } else {
      const shown = await client.finishedWith(call, failed, result?.content); // an MCP tool's
      if (shown) result?.content?.splice(0, shown.length, ...shown);
    }
  }

  return {
    ...markPrompts(input, turns),

    async config(loaded) {
      config = loaded;
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      pin(args);
      await failures;
      const root = await rootOf(sessionID);
      const call = {
        conversation: root.id,
        turn: turns.get(root.id),
        id: callID,
        tool,
        arguments: args,
        dir: input.directory,
        project: root.directory,
        facts: { shell: config.shell ?? process.env.SHELL, servers: Object.keys(config.mcp ?? {}) },
      };
      const reason = await client.refusal(call, {
        background: async () => ({ history: await historyOf(input, root) }),
      });
      if (reason !== undefined) throw new Error(reason);
      running.set(`${sessionID} ${callID}`, call);
    },

    async "tool.execute.after"(which, output) {
      await finish(which, Boolean(output?.metadata?.exit || output?.isError), output);
    },

    // A tool that throws skips the hook above. OpenCode does not wait for this one, so the next call does.
    async event({ event }) {
      const part = event.type === "message.part.updated" ? event.properties.part : undefined;
      if (part?.state?.status === "error") failures = Promise.all([failures, finish(part, true)]).then(() => {});
    },
  };
}
