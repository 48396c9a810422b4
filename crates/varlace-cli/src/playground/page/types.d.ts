// The shapes that the server takes and gives.

interface Edit { environment: string; service: string | null; key: string; text: string; replaces_secret: boolean }
interface Typing { service: string | null; key: string; text: string; caret: number }

interface Target { service: string | null; key: string | null }
interface Piece { text: string; kind: string; is_faulty: boolean; target: Target | null }
interface Face { written: Piece[]; is_whole: boolean; value: string | null }
interface Fault { message: string; is_error: boolean }
interface Written { place: string; location: string | null; text: string }
interface Source extends Written { service: string; key: string; hides: Written[] }
interface Edge { from: string; to: string }
interface Graph { services: Record<string, string>; edges: Edge[] }

interface Offer {
  label: string;
  kind: string;
  detail: string;
  range: { start: number; end: number };
  text: string;
  caret: number;
}

interface Row {
  key: string;
  is_shared: boolean;
  is_edited: boolean;
  is_outside: boolean;
  declared: string | null;
  holds_secret: boolean;
  replaces_secret: boolean;
  pending: string | null;
  masked: Face;
  revealed: Face | null;
  faults: Fault[];
  sources: Source[];
}

type Effect =
  | { is: "unedited" }
  | { is: "refused"; errors: string[] }
  | { is: "accepted"; redeploy: string[][]; blocked: Record<string, string>; warnings: string[] };

interface Shown {
  notes: string[];
  graph: Graph;
  broken: string[];
  service: string | null;
  rows: Row[];
  faults: Fault[];
  size: number;
  total_limit: number;
  value_limit: number;
  effect: Effect;
  offers: Offer[];
}

interface Answer {
  project: string;
  environment: string;
  environments: string[];
  dialect: string;
  dialects: string[];
  local: boolean | null;
  error: string | null;
  shown: Shown | null;
}
