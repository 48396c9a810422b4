// Answers as `varlace rpc` does, through the package's own methods, for the conformance cases.

import { createInterface } from "node:readline";
import { VarlaceError, load, type OpenEnvironment, type Plan, type Delta } from "varlace";

async function answer({ op, dialect, environment, ...request }: any): Promise<object> {
  using open = (await load({ dialect })).open(environment);
  const { service, key, text, caret, changes } = request;
  const given = (...names: string[]): any => Object.fromEntries(Object.entries(request).filter(([name]) => names.includes(name)));
  const [caller, writing, releasing] = [given("access"), given("access", "staged"), given("access", "commit", "supplied")];
  const field = open.field(given("service", "key", "access", "secret"));
  switch (op) {
    case "apply": return advanced(open, open.apply(changes, writing));
    case "commit": return advanced(open, open.commit(request.change_set, writing));
    case "stage": {
      const plan = open.stage(changes, writing);
      return { ...plan, change_set: plan.changeSet };
    }
    case "resolve": {
      const release = open.resolve(service, { ...releasing, fingerprintKey: request.fingerprint_key });
      return { variables: release.variables, ...(release as object) };
    }
    case "redact": {
      const log = new Blob([]).stream().pipeThrough(new TransformStream({ flush: (output) => request.chunks.forEach((chunk: string) => output.enqueue(chunk)) }));
      return { text: await new Response(log.pipeThrough(open.mask(service, releasing))).text() };
    }
    case "check": {
      const { errors, warnings } = open.check(caller);
      return errors.length > 0 ? { errors, warnings } : { warnings };
    }
    case "needs": return { needs: open.needs(service, caller) };
    case "redeploy_for": return { redeploy: open.redeployFor(request.address, caller) };
    case "fork": return { environment: open.fork(request.name, caller) };
    case "explain": return { explanation: open.explain(service, key, caller) };
    case "dependents": return { dependents: open.dependents({ service, key }, caller) };
    case "graph": return { graph: open.graph(caller) };
    case "view": return { view: open.view(caller) };
    case "highlight": return { tokens: field.highlight(text) };
    case "problems": return { problems: field.problems(text) };
    case "complete": return { offers: field.complete(text, caret) };
    case "target": return { target: field.target(text, caret) };
    default: throw new Error(`no method for ${op}`);
  }
}

function advanced(open: OpenEnvironment, plan: Plan & { delta: Delta }): object {
  open.advance(plan.delta);
  return { ...plan, environment: open.environment() };
}

for await (const line of createInterface({ input: process.stdin })) {
  const body = await answer(JSON.parse(line)).catch((error: unknown) => {
    if (error instanceof VarlaceError) return { errors: error.errors, warnings: error.warnings };
    throw error;
  });
  console.log(JSON.stringify({ warnings: [], ...body }));
}
