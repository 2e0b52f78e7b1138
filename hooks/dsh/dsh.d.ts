// The part of DSH's plugin API that the shim uses.

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(names: Name[], use: (scope: Pick<Services, Name>) => void): void;
  effect(start: () => () => unknown): void;
  on(
    name: "tools/pre-execute",
    listener: (exec: Execution, next: () => Promise<Decision>) => Promise<Decision>,
    options?: { prepend: boolean },
  ): () => void;
  on(
    name: "tools/post-execute",
    listener: (
      exec: Execution,
      result: { isError: boolean; content: Message["content"]; value?: { exitCode?: number | null } },
      next: () => Promise<Decision>,
    ) => Promise<Decision>,
    options?: { prepend: boolean },
  ): () => void;
  on(name: "tools/result", listener: (exec: Execution, result: { isError: boolean }) => void): () => void;
  root: { baseUrl: string };
  on(name: "agent/pre-step", listener: (step: Step, next: () => Promise<StepDecision>) => Promise<StepDecision>): void;
  tools: {
    register(tool: Tool): void;
    execute(exec: Execution): Promise<{ isError: boolean; content: Message["content"]; value?: unknown }>;
    schemas(agent?: Agent): { name: string; description: string }[];
    get(
      name: string,
      agent?: Agent,
    ): { parameters?: { properties?: object }; sayso?: boolean; output?: Tool["output"] } | undefined;
    guard(check: (exec: Execution) => string | undefined): () => void;
  };
}

export interface Services {
  agentPresets: { resolve(id: string): Promise<{ path: string }> };
  approval: {
    config?: { policy?: string };
    overrideOf(session: Session): string | undefined;
    request(request: {
      agent: Agent;
      toolName: string;
      callId: string;
      reason: string;
      signal?: AbortSignal;
    }): Promise<string>;
  };
  cordisInspect: {
    list(): { platform: string; id: string }[];
    register(inspector: { manifest: { id: string } }): () => void;
  };
  credentials: { resolve(name: string): Promise<{ value: string; source: string } | undefined> };
  headlessStartup: object;
  launchEnvironment: { getFrom(name: string, sources: string[]): { value: string } | undefined };
  sessions: { get(id: string): Session | undefined };
  skills: { register(skill: object): void; list(options: { cwd?: string; scope?: Agent }): Promise<Skill[]> };
  settings: { register(namespace: string, schema: (value: unknown) => object): void };
  userQuestions: { ask(request: object): Promise<{ answers: object[] }> };
}

export interface Execution {
  name: string;
  arguments: unknown;
  callId: string;
  parent?: unknown;
  signal?: AbortSignal;
  agent?: Agent;
}

export interface Tool {
  name: string;
  output: { schema: object; render(args: unknown, value: any): Message["content"] };
  execute(args: unknown, exec: Execution): Promise<string>;
}

export interface Skill {
  name: string;
  description: string;
  invocation: { modelInvocable: boolean };
  resourceBase?: { path?: string };
}

export interface Step {
  agent: Agent;
  messages: Message[];
  signal: AbortSignal;
}

export type StepDecision = { kind: "reject" } | { kind: "enter"; messages: Message[] };

export interface Message {
  content: { type: string; text?: string }[];
  source: { kind: string };
}

export interface Decision {
  kind: string;
  reason?: string;
  content?: Message["content"];
  feedback?: Message["content"];
  value?: unknown;
  additionalContexts?: Message[];
}

export interface Agent {
  session: Session;
}

export interface Session {
  header: { id: string; cwd?: string; origin?: string; parentSession?: string };
  deriveMessages(): Message[];
  events: readonly Event[];
  /** Newer versions have this in place of events. */
  snapshotEvents?(): readonly Event[];
}

export interface Event {
  type: string;
  data: any;
}
