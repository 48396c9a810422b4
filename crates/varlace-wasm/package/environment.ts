// An open environment. Each method throws a `VarlaceError` if it is refused.

import type * as In from "./request.js";
import type * as Out from "./answer.js";
import type { Core } from "./core.js";
import { VarlaceError, type Fault } from "./errors.js";
import type { Handle } from "./handle.js";
import { maskingStream } from "./mask.js";
import { OpenView } from "./view.js";

export interface Caller {
  /** Who is asking. Without this field it is the host, which may do anything. `undefined` is refused. */
  access?: In.Grants;
}

/** For the calls that only the host may make. They refuse an `access`, and never ignore it. */
export interface HostOnly {
  access?: never;
}

export interface WriteOptions extends Caller {
  /** The services that other change sets would create. */
  staged?: readonly string[];
}

export interface ReleaseOptions extends Caller {
  /** The git commit of the release. */
  commit?: string;
  /** The outside values, by address. */
  supplied?: In.Supplied;
}

/** What a change set does. Under `access`, `caller` is the copy to show. */
export type Plan = Omit<Out.Summary, "warnings"> & { warnings: Fault[]; caller?: Out.Summary | null };

export interface Release {
  /** The true values. They hold secrets, so `console.log` and JSON of the release leave them out. */
  readonly variables: Record<string, string>;
  /** The masked form of those that hold a secret. */
  masked: Record<string, string>;
  /** With `fingerprintKey`, a hash that changes when any value does. */
  fingerprint?: string | null;
  warnings: Out.Problem[];
}

/** An environment, indexed so that a write costs what it touches. Only `advance` changes it. */
export class OpenEnvironment extends OpenView {
  readonly #handle: Handle;
  readonly #core: Core;

  /** @internal */
  constructor(handle: Handle, core: Core) {
    super(handle);
    this.#core = core;
    this.#handle = handle;
  }

  /** Checks and plans a change set. Store its `delta`, which holds secrets, and then `advance`. */
  apply(changes: readonly In.Change[], options: WriteOptions = {}): Plan & { readonly delta: Out.Delta } {
    return unlisted(this.#handle.ask<"delta">({ op: "apply", changes }, options), "delta");
  }

  /** The same for a review. Store its `changeSet`, which holds secrets, and `commit` that later. */
  stage(changes: readonly In.Change[], options: WriteOptions = {}): Plan & { readonly changeSet: Out.Staged } {
    const { change_set, ...plan } = this.#handle.ask<"change_set">({ op: "stage", changes }, options);
    return unlisted({ ...plan, changeSet: change_set }, "changeSet");
  }

  /** As `apply`, if the change set still does what was reviewed. */
  commit(changeSet: In.Staged, options: WriteOptions = {}): Plan & { readonly delta: Out.Delta } {
    return unlisted(this.#handle.ask<"delta">({ op: "commit", change_set: changeSet }, options), "delta");
  }

  /** Makes a delta's changes. One that was made from another state gets `stale_delta`. */
  advance(delta: In.Delta, options: HostOnly = {}): void {
    this.#handle.ask({ op: "advance", delta }, options);
  }

  /** The variables of a service, for its release. */
  resolve(service: string, options: ReleaseOptions & { fingerprintKey?: string } = {}): Release {
    return unlisted(this.#handle.ask<"variables">({ op: "resolve", service }, options), "variables");
  }

  /** A stream that masks the secrets of that release in a log, wherever its chunks are cut. */
  mask(service: string, options: ReleaseOptions = {}): TransformStream<Uint8Array | string, Uint8Array> {
    return maskingStream(this.#core, this.#handle.write({ op: "redact", service }, options));
  }

  /** The outside addresses that a release of the service reaches. */
  needs(service: string, options: HostOnly = {}): string[] {
    return this.#handle.ask<"needs">({ op: "needs", service }, options).needs;
  }

  /** Who must redeploy when the outside value at an address changes, in waves. */
  redeployFor(address: string, options: HostOnly = {}): string[][] {
    return this.#handle.ask<"redeploy">({ op: "redeploy_for", address }, options).redeploy;
  }

  /** Every problem of every service. It does not throw for those. */
  check(options: Caller = {}): Out.Problems {
    try {
      return { errors: [], warnings: this.#handle.ask<"warnings">({ op: "check" }, options).warnings };
    } catch (error) {
      if (!(error instanceof VarlaceError) || ["bad_request", "unknown_handle"].includes(error.code)) throw error;
      return { errors: error.errors, warnings: error.warnings };
    }
  }

  /** Where a value comes from. */
  explain(service: string, key: string, options: Caller = {}): Out.Explanation {
    return this.#handle.ask<"explanation">({ op: "explain", service, key }, options).explanation;
  }

  /** The variables that use a service or a variable. A `key` alone means a shared one. */
  dependents(of: { service?: string; key?: string }, options: Caller = {}): Out.Dependent[] {
    return this.#handle.ask<"dependents">({ op: "dependents", service: of.service, key: of.key }, options).dependents;
  }

  /** The services, and which reference which. */
  graph(options: Caller = {}): Out.Graph {
    return this.#handle.ask<"graph">({ op: "graph" }, options).graph;
  }

  /** The environment with its secrets hidden, for a console and its `openView`. */
  view(options: Caller = {}): Out.View {
    return this.#handle.ask<"view">({ op: "view" }, options).view;
  }

  /** Another environment, with draws of its own. It holds secrets. */
  fork(name: string, options: HostOnly & { host?: string; copySecrets?: boolean } = {}): Out.Environment {
    return this.#handle.ask<"environment">({ op: "fork", name }, options).environment;
  }

  /** All of it as it is now, to store. It holds secrets. */
  environment(options: HostOnly = {}): Out.Environment {
    return this.#handle.ask<"environment">({ op: "environment" }, options).environment;
  }
}

/** Keeps a field that holds secrets out of `console.log` and JSON of its object. */
function unlisted<T extends object>(object: T, field: keyof T): T {
  return Object.defineProperty(object, field, { enumerable: false });
}
