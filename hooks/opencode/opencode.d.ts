// The part of OpenCode's plugin API that the shim uses.

export interface Input {
  directory: string;
  client: {
    tui: { showToast(request: { body: { message: string; variant: string } }): Promise<unknown> };
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: Session }>;
      messages(request: { path: { id: string } }): Promise<{ data?: Message[] }>;
      prompt(request: Prompt): unknown;
      promptAsync(request: Prompt): unknown;
    };
  };
}

export interface Hooks {
  config?(config: Config): Promise<void>;
  "tool.execute.before"?(
    input: { tool: string; sessionID: string; callID: string },
    output: { args: unknown },
  ): Promise<void>;
  "tool.execute.after"?(input: { sessionID: string; callID: string }, output?: Output): Promise<void>;
  event?(input: { event: { type: string; properties: { part?: ToolPart } } }): Promise<void>;
  "command.execute.before"?(input: { command: string; arguments: string }, output: { parts: Part[] }): Promise<void>;
  "chat.message"?(input: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  "experimental.chat.system.transform"?(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
  tool?: Record<string, Tool>;
}

export interface Output {
  output?: string;
  content?: { type: string; text?: string }[];
  metadata?: { exit?: number | null };
  isError?: boolean;
}

export interface Tool {
  description: string;
  args: object;
  execute(args: object, context: { sessionID: string; abort: AbortSignal }): Promise<string>;
}

export interface Config {
  shell?: string;
  mcp?: object;
  skills?: { paths?: string[] };
}

export interface Session {
  id: string;
  parentID?: string;
  directory: string;
}

export interface Prompt {
  body?: { parts?: Part[] };
}

export interface Message {
  info: { id: string; role: string; summary?: unknown };
  parts: Part[];
}

export interface ToolPart {
  sessionID: string;
  callID?: string;
  state?: { status: string };
}

export interface Part {
  type: string;
  tool?: string;
  synthetic?: boolean;
  metadata?: { sayso?: Record<string, unknown> };
}
