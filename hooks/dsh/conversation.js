// Finds the session that the human talks to, and the part of its log that says what they said.
import { randomUUID } from "node:crypto";

import { textOf } from "../shim/client.js";

/** @typedef {import("./dsh.d.ts").Session} Session */

// The tools whose result is the human's answer.
const DIALOGS = new Set(["ask_user_question", "exit_plan_mode"]);

/**
 * Climbs from a subagent's session as far as DSH still has its ancestors. A session that the
 * human forked has a parent too, but is a conversation of its own.
 * @param {import("./dsh.d.ts").Context} ctx
 * @param {Session} session
 * @returns {Session}
 */
export function rootOf(ctx, session) {
  const { origin, parentSession } = session.header;
  const parent = origin === "subagent" && parentSession && ctx.get("sessions")?.get(parentSession);
  return parent ? rootOf(ctx, parent) : session;
}

/**
 * Returns, for each session, an id that changes when a message of the user's reaches the model.
 * @param {import("./dsh.d.ts").Context} ctx
 */
export function trackTurns(ctx) {
  /** @type {WeakMap<Session, string>} */
  const turns = new WeakMap();
  ctx.on("agent/pre-step", ({ agent, messages }, next) => {
    if (messages.some((message) => message.source.kind === "user")) turns.set(agent.session, randomUUID());
    return next();
  });
  return turns;
}

/**
 * Returns the session's working folder. Only versions with snapshotEvents can change it.
 * @param {Session} session
 * @returns {string | undefined}
 */
export function folderOf(session) {
  const change = session.snapshotEvents?.().findLast(({ type }) => type === "working-directory/change");
  return change ? change.data.cwd : session.header.cwd;
}

/**
 * Returns a session's header, and its messages and dialogs without other tools' calls and output.
 * @param {Session} [session]
 */
export function historyOf(session) {
  if (!session) throw new Error("DSH made this call outside any session");
  const dialogs = new Set();
  const events = (session.snapshotEvents?.() ?? session.events).flatMap((event) => {
    const { type, data } = event;
    if (type === "user/message") return [{ type, data: { ...data, content: textOf(data.content) } }];
    if (type === "assistant/message") return [{ type, data: { content: textOf(data.message?.content) } }];
    if (type === "tool/call" && DIALOGS.has(data.name)) dialogs.add(data.callId);
    else if (type === "tool/call") dialogs.delete(data.callId); // some models use an id again
    return type === "command/run" || dialogs.has(callOf(event)) ? [event] : [];
  });
  return { header: session.header, events };
}

/** @param {import("./dsh.d.ts").Event} event */
function callOf({ type, data }) {
  if (type === "tool/result") return data.message?.source?.callId;
  return type === "tool/call" ? data.callId : undefined;
}
