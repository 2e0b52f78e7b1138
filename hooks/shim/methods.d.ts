// What "sayso jev serve" takes and returns. advice/methods.go is the other end.

export interface Scope {
  dir?: string;
  key?: string;
  baseUrl?: string;
  model?: string;
  skillFiles?: string[];
}

/** The result of each method. */
export interface Methods {
  describe: Offer;
  tool: { activated?: { name: string }[] };
  prompt: Advice;
  check: string;
  hint: string;
  compact: string;
  agents: Workflow;
  draft: object;
  quote: string;
}

export interface Offer {
  tools: { name: string; description: string; parameters: { properties: object; required: string[] } }[];
  routeSkills: boolean;
  reads: boolean;
  subagent: string;
  draftPrompt: string;
  skill: { name: string; description: string; content: string };
}

export interface Advice {
  tools?: string[];
  skills?: string;
  model?: { provider: string; id: string };
  thinking?: string;
  workflow?: Workflow;
  read?: { path: string; lines: number; again: boolean };
}

export interface Workflow {
  topology: string;
  script: string;
}
