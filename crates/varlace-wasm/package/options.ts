// From a method's options to the fields of a request. No mistake here may make a user the host.

import { badRequest } from "./errors.js";

const NAMES: Record<string, string> = { fingerprintKey: "fingerprint_key", copySecrets: "copy_secrets" };

export function fieldsOf(options: object): object {
  if (typeof options !== "object" || options === null || "then" in options) throw badRequest("the options are no object");
  const fields = Object.fromEntries(Object.entries(options).map(([name, value]) => [NAMES[name] ?? name, value]));
  if (!("access" in options)) return fields;
  // It may be a getter, which has no entry. And JSON would drop `undefined` or a function.
  const { access } = options;
  if (typeof access !== "object" || access === null) throw badRequest("`access` is no object; for the host, leave the field out");
  return { ...fields, access: { ...access } };
}
