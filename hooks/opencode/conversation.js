// Keeps what OpenCode's own messages forget: how each prompt came to be.
import { randomUUID } from "node:crypto";

/** @typedef {import("./opencode.d.ts").Input} Input */
/** @typedef {import("./opencode.d.ts").Part} Part */
/** @typedef {import("./opencode.d.ts").Session} Session */

/**
 * Notes a part's origin in its metadata, which OpenCode stores with it. The first note stays.
 * @param {Part} part
 * @param {object} origin
 */
function mark(part, origin) {
  if (part.type === "text") part.metadata = { sayso: { version: 1, ...origin }, ...part.metadata };
  return part;
}

/**
 * Returns the hooks that mark prompts. They all pass "chat.message", which cannot tell them apart,
 * so a command's expansion and a plugin's prompt are marked before they get there.
 * @param {Input} input
 * @param {Map<string, string>} turns gets a new id for a session with each prompt that no plugin sent
 * @returns {import("./opencode.d.ts").Hooks}
 */
export function markPrompts({ client }, turns) {
  // Every plugin is handed this same client.
  for (const method of /** @type {const} */ (["prompt", "promptAsync"])) {
    const send = client.session?.[method]?.bind(client.session);
    if (!send) continue;
    client.session[method] = (request) => {
      const parts = request.body?.parts?.map((part) => mark({ ...part }, { from: "plugin" }));
      return send({ ...request, body: { ...request.body, parts } });
    };
  }
  return {
    async "command.execute.before"(typed, { parts }) {
      for (const part of parts) mark(part, { from: "command", command: typed.command, arguments: typed.arguments });
    },
    async "chat.message"({ sessionID }, { parts }) {
      for (const part of parts) mark(part, { from: "chat" });
      if (!parts.some((part) => part.metadata?.sayso?.from === "plugin")) turns.set(sessionID, randomUUID());
    },
  };
}

/**
 * Returns a function that climbs from a subagent's session to the one that the human talks to.
 * @param {Input} input
 */
export function rootFinder({ client }) {
  /** @type {Map<string, Session>} */
  const roots = new Map();
  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  return async function rootOf(id) {
    let root = roots.get(id);
    if (!root) {
      const { data } = await client.session.get({ path: { id } });
      if (!data) throw new Error(`sayso blocked this call, because OpenCode did not return its session ${id}.`);
      root = data.parentID ? await rootOf(data.parentID) : data;
      roots.set(id, root);
    }
    return root;
  };
}

/**
 * Returns a session's messages without attached files and without any tool's output but the human's answers.
 * @param {Input} input
 * @param {Session} root
 */
export async function historyOf({ client }, root) {
  const request = { path: { id: root.id } };
  const [session, messages] = await Promise.all([client.session.get(request), client.session.messages(request)]);
  if (!session.data || !messages.data) throw new Error("OpenCode did not return the session's messages");
  return {
    session: session.data,
    messages: messages.data.map(({ info, parts }) => ({
      info: { id: info.id, role: info.role, summary: info.summary === true },
      parts: parts.filter((part) => (part.type === "text" && !part.synthetic) || part.tool === "question"),
    })),
  };
}
