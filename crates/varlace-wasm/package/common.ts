// What both of the package's entries export.

export { VarlaceError, rangeOf, type Fault } from "./errors.js";
export type { LoadOptions } from "./start.js";
export type * from "./view.js";
export type * from "./answer.js";
// These have fewer required fields on their way in.
export type { Change, Declaration, Dialect, Environment, Grants, Limits, Supplied, Template } from "./request.js";
