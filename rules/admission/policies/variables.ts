import {
  Failure,
  fromJson,
  LazyMap,
  type Program,
  type Value,
  type Variables,
} from '../../../src/cel/index.js';
import {
  groupOf,
  omit,
  UNKNOWN,
  withoutGroup,
  type AdmitContext,
  type JsonObject,
} from '../../../src/rule-api/index.js';
import { withTokenStandIn } from '../token-volume.js';
import { namespaceOf } from './match.js';
import { asSent } from './sent.js';

/** The server holds built-in params as Go structs, which lose their type. Only built-in groups can lack a dot. */
function asHeld(params: JsonObject | null): JsonObject | null {
  return params && !groupOf(params.apiVersion as string).includes('.')
    ? omit(params, 'apiVersion', 'kind')
    : params;
}

/** A variable that fails only if it is read. `need` completes the phrase "it needs ...". */
const unavailable = (need: string): Failure => new Failure('unsupported', need);

function requestOf({
  operation,
  resource: { apiVersion, kind, name, namespace = '' },
  kind: { plural },
}: AdmitContext): LazyMap {
  const groupVersion = { group: groupOf(apiVersion), version: withoutGroup(apiVersion) };
  const [asKind, asResource] = [
    { ...groupVersion, kind },
    { ...groupVersion, resource: plural ?? UNKNOWN },
  ];
  const known = {
    operation,
    name,
    ...(namespace && { namespace }),
    kind: asKind,
    requestKind: asKind,
    resource: asResource,
    requestResource: asResource,
    dryRun: false,
  };
  return new LazyMap(
    new Map([
      ...Object.entries(known).map(([key, value]): [string, () => Value | Failure] => [
        key,
        () => fromJson(value),
      ]),
      ['userInfo', () => unavailable('the user who makes the request')],
      ['options', () => unavailable("the request's options")],
    ]),
  );
}

function namespaceObjectOf(context: AdmitContext): Value | Failure {
  const namespace = context.resource.namespace === undefined ? null : namespaceOf(context);
  return typeof namespace === 'string' ? unavailable(namespace) : fromJson(namespace);
}

const NO_AUTHORIZER = unavailable('the authorizer');

export interface Declarations {
  /** The policy's own `variables`. */
  readonly variables: ReadonlyMap<string, Program>;
  /** The CEL variables that any of its expressions names. */
  readonly named: ReadonlySet<string>;
}

/**
 * The variables that a policy's expressions can read. See `newActivation` in k8s.io/apiserver's
 * `pkg/admission/plugin/cel/activation.go`.
 */
export function variablesFor(
  object: JsonObject,
  params: JsonObject | null,
  { variables: declared, named }: Declarations,
  context: AdmitContext,
): Variables {
  const isCreate = context.operation === 'CREATE';
  // Most policies name few of the variables, and the others are not worked out.
  const variables: Variables = {
    object: named.has('object')
      ? fromJson(asSent(isCreate ? withTokenStandIn(object) : object, context))
      : null,
    oldObject: named.has('oldObject') && !isCreate ? fromJson(context.live!) : null,
    params: fromJson(asHeld(params)),
    authorizer: NO_AUTHORIZER,
    namespaceObject: named.has('namespaceObject') ? namespaceObjectOf(context) : null,
    request: named.has('request') ? requestOf(context) : null,
    variables: named.has('variables')
      ? new LazyMap(
          new Map(Array.from(declared, ([name, program]) => [name, () => program.evaluate(variables)])),
        )
      : null,
  };
  return variables;
}
