import {
  dig,
  fieldOf,
  isEmpty,
  isObject,
  omit,
  sortedJson,
  type IgnoreContext,
  type JsonObject,
  type Maybe,
  type RuleContext,
} from '../../src/rule-api/index.js';
import { MOUNT_PATH } from '../admission/token-volume.js';
import { annotation } from '../shared/targets.js';
import { CONTAINER_LISTS, namedItems } from './unstated.js';

/** Each probe and hook that the injector redirects, and the two parts of the proxy's URL for it. */
const REDIRECTED: [path: string[], prefix: string, ending: string][] = [
  [['livenessProbe'], 'app-health', 'livez'],
  [['readinessProbe'], 'app-health', 'readyz'],
  [['startupProbe'], 'app-health', 'startupz'],
  [['lifecycle', 'preStop'], 'app-lifecycle', 'prestopz'],
  [['lifecycle', 'postStart'], 'app-lifecycle', 'poststartz'],
];
const HANDLERS = ['httpGet', 'tcpSocket', 'grpc'];

/** Parses a record that the injector keeps as JSON text. If it is unreadable, no change is ignored because of it. */
export function parseRecord(text: Maybe): JsonObject | undefined {
  try {
    const record: unknown = typeof text === 'string' && JSON.parse(text);
    return isObject(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

export function proxyRecord({ live }: RuleContext, variable: string): JsonObject | undefined {
  const proxy = CONTAINER_LISTS.map((list) => namedItems(live, 'spec', list).get('istio-proxy')).find(
    Boolean,
  );
  return parseRecord(namedItems(proxy, 'env').get(variable)?.value);
}

/** A handler as the injector records it: with its defaults, and its port as a number. */
function recorded(name: string, handler: JsonObject, container: JsonObject): string {
  const port = namedItems(container, 'ports').get(String(handler.port))?.containerPort ?? handler.port;
  const stated = Object.entries({ ...handler, port }).filter(([, value]) => value !== '' && !isEmpty(value));
  return sortedJson({
    ...(name === 'httpGet' && { path: '/', scheme: 'HTTP' }),
    ...Object.fromEntries(stated),
  });
}

/**
 * The probe and lifecycle handlers that Istio has redirected to its proxy. A handler is included only if the original
 * that the proxy forwards to matches the manifest.
 */
export function redirectedHandlers(context: RuleContext): string[] {
  const originals = proxyRecord(context, 'ISTIO_KUBE_APP_PROBERS');
  const fields: string[] = [];
  for (const list of CONTAINER_LISTS) {
    const held = namedItems(context.live, 'spec', list);
    for (const [name, container] of namedItems(context.desired, 'spec', list)) {
      for (const [path, prefix, ending] of REDIRECTED) {
        const url = `/${prefix}/${name}/${ending}`;
        if (dig(held.get(name), ...path, 'httpGet', 'path') !== url) continue;
        const handler = HANDLERS.find((each) => {
          const [stated, original] = [dig(container, ...path, each), dig(originals, url, each)];
          return (
            isObject(stated) &&
            isObject(original) &&
            recorded(each, stated, container) === recorded(each, original, container)
          );
        });
        if (handler)
          fields.push(
            ...['httpGet', handler].map((each) => fieldOf('spec', list, { key: { name } }, ...path, each)),
          );
      }
    }
  }
  return fields;
}

/**
 * Reconstructs the manifest's container from the injector's record. The record was made after admission had added the
 * token mount, and the image `auto` is blank in it.
 */
function asStated({ volumeMounts, ...record }: JsonObject): JsonObject {
  const mounts = Array.isArray(volumeMounts) ? volumeMounts : [];
  return {
    ...record,
    image: record.image || 'auto',
    volumeMounts: mounts.filter((mount) => dig(mount, 'mountPath') !== MOUNT_PATH),
  };
}

const userOf = (container: JsonObject | undefined): Maybe => dig(container, 'securityContext', 'runAsUser');
/** Outside OpenShift, the template runs the proxy as one of these users. */
const USUAL_USERS: Maybe[] = [undefined, 0, 1337];

/**
 * On OpenShift the injector drops the proxy's user and group if that user is the application's, and takes one from the
 * namespace's range. See `isSidecarUserMatchingAppUser` in `pkg/kube/inject/webhook.go`.
 */
function withoutAppUser(proxy: JsonObject, held: JsonObject, all: Iterable<JsonObject>): JsonObject {
  const appUser = userOf([...all].findLast((one) => one !== proxy && userOf(one) !== undefined));
  if (appUser === undefined || appUser !== userOf(proxy)) return proxy;
  if (userOf(held) === appUser || USUAL_USERS.includes(userOf(held))) return proxy;
  return { ...proxy, securityContext: omit(proxy.securityContext as JsonObject, 'runAsUser', 'runAsGroup') };
}

/**
 * The containers that the injector has merged with its template, if its record shows that the original container
 * matches the manifest. The injector may have moved such a container to `initContainers`. Only the image can be edited
 * afterwards, so that is also compared with the live Pod.
 */
export function overriddenContainers({ desired, live, same }: IgnoreContext): string[] {
  const record = parseRecord(dig(live, ...annotation('proxy.istio.io/overrides')));
  const inEitherList = (object: unknown, ...path: string[]): Map<string, JsonObject> =>
    new Map(CONTAINER_LISTS.flatMap((list) => [...namedItems(object, ...path, list)]));
  const [stated, held] = [inEitherList(desired, 'spec'), inEitherList(live, 'spec')];
  const podWith = (container: JsonObject): JsonObject => ({ spec: { containers: [asStated(container)] } });
  return [...inEitherList(record)].flatMap(([name, original]) => {
    const container = stated.get(name);
    if (!container || !held.has(name)) return [];
    const given = withoutAppUser(container, held.get(name)!, stated.values());
    if (!same(podWith(given), podWith(original))) return [];
    if (original.image && original.image !== held.get(name)!.image) return [];
    return CONTAINER_LISTS.map((list) => fieldOf('spec', list, { key: { name } }));
  });
}
