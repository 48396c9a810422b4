// The shapes that the server answers with.

interface Name { service: string; key: string }
interface Edit extends Name { text: string }
interface Source extends Name { tier: string; written: string | null }
interface Piece { length: number; is_expression: boolean; is_faulty: boolean; target: Name | null }
interface Completion { replaces: number; options: [string, string][] }
interface Graph { services: Record<string, string>; edges: { from: string; to: string }[] }

interface Row {
  key: string;
  tier: string;
  replaces_injected: boolean;
  written: string | null;
  is_hidden: boolean;
  pieces: Piece[];
  value: string | null;
  holds_secret: boolean;
  faults: { message: string; is_error: boolean }[];
  sources: Source[];
}

interface Answer {
  title: string;
  is_sample: boolean;
  notes: string[];
  graph: Graph;
  service: string;
  rows: Row[];
  size: number;
  budget: number;
  redeploy: string[][];
  refusal: string | null;
  completion: Completion | null;
}
