// Keeps what pi's own session forgets: who wrote a prompt, and whether the session is a subagent's.
import { randomUUID } from "node:crypto";
import process from "node:process";

import { textOf } from "../shim/client.js";

/** @typedef {import("./pi.d.ts").Context} Context */

const RECORD = "sayso-input";

// A subagent is a second pi, or a second session in this one, and its task arrives as if typed.
// It knows itself by finding this variable set for another session.
const ROOT = "SAYSO_PI_ROOT";

/**
 * Returns the session that the human talks to, and whether it is the context's own.
 * @param {Context} ctx
 * @returns {{id: string, cwd: string, file?: string, turn?: string, own: boolean}}
 */
export function rootOf({ cwd, sessionManager }) {
  const id = sessionManager.getSessionId();
  process.env[ROOT] ||= JSON.stringify({ pid: process.pid, id, cwd, file: sessionManager.getSessionFile() });
  const root = JSON.parse(process.env[ROOT]);
  return { ...root, own: root.pid === process.pid && root.id === id };
}

/**
 * Saves each prompt on the branch before pi expands it. The model does not see these entries.
 * A turn begins when one of the human's reaches the model.
 * @param {import("./pi.d.ts").API} pi
 */
export function recordInput(pi) {
  pi.on("session_start", (_, ctx) => void rootOf(ctx));
  pi.on("session_shutdown", (_, ctx) => {
    if (rootOf(ctx).own) delete process.env[ROOT];
  });
  let typed = 0; // the human's messages that wait in pi's queue
  pi.on("message_end", ({ message }, ctx) => {
    if (message.role !== "user" || typed === 0) return;
    typed--;
    process.env[ROOT] = JSON.stringify({ ...rootOf(ctx), turn: randomUUID() });
  });
  pi.on("input", ({ text, source, streamingBehavior }, ctx) => {
    if (source !== "extension" && rootOf(ctx).own) typed = streamingBehavior ? typed + 1 : 1;
    const name = /^\/(\S+)/.exec(text)?.[1];
    const file = pi.getCommands().find((command) => command.name === name)?.sourceInfo?.path;
    pi.appendEntry(RECORD, {
      version: 1,
      text,
      source,
      file,
      queued: streamingBehavior !== undefined,
      subagent: !rootOf(ctx).own,
    });
  });
}

/**
 * Returns the live branch without tool output, or for a subagent the root session's file.
 * @param {Context} ctx
 */
export function historyOf(ctx) {
  const root = rootOf(ctx);
  if (!root.own) return { rootFile: root.file ?? "" };
  const entries = ctx.sessionManager.getBranch().flatMap((entry, index) => {
    const { type, id, timestamp, message } = entry;
    if (entry.customType === RECORD) return [entry];
    if (message?.role === "user" || message?.role === "assistant") {
      return [{ type, id, timestamp, message: { role: message.role, content: textOf(message.content) } }];
    }
    return index === 0 ? [{ type, id, timestamp }] : [];
  });
  return { entries };
}
