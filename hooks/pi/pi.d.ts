// The part of pi's extension API that the shim uses.

export interface API {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], ctx: Context) => unknown): void;
  appendEntry(customType: string, data: object): void;
  events: { emit(name: string, data: object): void; on(name: string, listener: (data: any) => void): () => void };
  registerTool(tool: Tool): void;
  registerFlag(name: string, options: { description: string; type: "boolean" }): void;
  registerCommand(name: string, command: { description: string; handler(line: string, ctx: Context): unknown }): void;
  getFlag(name: string): boolean | string | undefined;
  getAllTools(): { name: string; description: string; exposure: string }[];
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  setModel(model: Model): Promise<boolean>;
  setThinkingLevel(level: string): void;
  getCommands(): { name: string; source: string; sourceInfo?: { path: string } }[];
}

export interface Events {
  session_start: object;
  session_shutdown: object;
  input: { text: string; source: string; streamingBehavior?: string };
  tool_call: { toolName: string; toolCallId: string; input: object };
  tool_result: { toolName: string; toolCallId: string; input: object; content: Block[]; isError: boolean };
  tool_execution_end: Outcome;
  resources_discover: object;
  message_end: { message: Message };
  before_agent_start: {
    messageType: string;
    images?: object[];
    systemPromptOptions: { sections: Record<string, string> };
  };
  session_before_compact: {
    preparation: {
      messagesToSummarize: Message[];
      turnPrefixMessages: Message[];
      previousSummary?: string;
      firstKeptEntryId: string;
      tokensBefore: number;
    };
    customInstructions?: string;
    signal: AbortSignal;
  };
  session_before_tree: {
    preparation: { entriesToSummarize: Entry[]; userWantsSummary: boolean; customInstructions?: string };
    signal: AbortSignal;
  };
}

export interface Outcome {
  toolCallId: string;
  parentToolCallId?: string;
  isError: boolean;
  content?: Block[];
}

export interface Tool {
  name: string;
  label: string;
  execute(id: string, args: object, signal: AbortSignal, update: unknown, ctx: Context): Promise<object>;
}

export interface Model {
  provider: string;
  id: string;
  api: string;
  input: string[];
  reasoning: boolean;
  contextWindow: number;
  cost: object;
  compat?: { forceAdaptiveThinking?: boolean };
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  signal?: AbortSignal;
  model?: Model;
  scopedModels: { model: Model }[];
  modelRegistry: {
    find(provider: string, id: string): Model | undefined;
    getAvailable(): Model[];
    complete(model: Model, context: object): Promise<Message>;
  };
  getContextUsage(): { tokens: number | null } | undefined;
  getSystemPrompt(): string;
  ui: {
    notify(text: string, level: string): void;
    confirm(title: string, text: string, options: { signal?: AbortSignal }): Promise<boolean>;
  };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getBranch(): Entry[];
  };
}

export interface Entry {
  type: string;
  id: string;
  timestamp: string;
  customType?: string;
  message?: Message;
  summary?: string;
  content?: Message["content"];
}

export interface Message {
  role: string;
  content?: string | Block[];
  provider?: string;
  model?: string;
  errorMessage?: string;
  summary?: string;
  command?: string;
  output?: string;
  excludeFromContext?: boolean;
}

export interface Block {
  type: string;
  text?: string;
  name?: string;
  arguments?: object;
}
