import { diff, diffAll, MASKED } from 'kube-drift';
import { expect, it } from 'vitest';
import { base64, configMap, deployment, object, secret, updated } from '../support/objects.js';
import { errorOf } from '../support/outcome.js';
import { SEEDS } from '../support/seeds.js';

const asItem = ({ apiVersion: _apiVersion, kind: _kind, ...item }) => item;
const data = { password: base64('sample-password') };
const RIVALS = [
  configMap({ password: 'other' }),
  object('bitnami.com/v1alpha1', 'SealedSecret', { spec: {} }),
];

it.each([
  ['as the server returns it', secret({ metadata: { uid: 'a' }, type: 'Opaque', data })],
  ['with its type', secret({ type: 'Opaque', data })],
  ['without its type', secret({ data })],
])('a Secret %s is not taken for another object of its name', (_name, live) => {
  for (const manifest of RIVALS) {
    const set = diffAll([manifest], [asItem(live)], 'strict');
    expect(set.missing).toMatchObject([{ kind: manifest.kind }]);
    expect(JSON.stringify(set)).not.toContain(data.password);
  }
});

it('diff refuses to compare a Secret without its kind as another kind', () => {
  for (const manifest of RIVALS)
    expect(errorOf(() => diff(manifest, asItem(secret({ type: 'Opaque', data })), 'strict')).code).toBe(
      'different-resources',
    );
});

const FROM_SERVER = {
  uid: 'a',
  managedFields: [{ ...updated('someone', 'data.password'), apiVersion: 'v1' }],
};

it.each([{}, FROM_SERVER])('a Secret without its kind and its type shows no value: %#', (metadata) => {
  const annotations = { copy: 'sample-copy' };
  const item = asItem(secret({ metadata: { ...metadata, annotations }, data }));
  delete item.type;
  for (const manifest of RIVALS) {
    const report = diff(manifest, item, 'strict');
    expect(report.drifted).toBe(true);
    const shown = JSON.stringify([report, diffAll([manifest], [item], 'strict')]);
    for (const value of [data.password, annotations.copy]) expect(shown).not.toContain(value);
  }
});

it('a ConfigMap without its kind shows its values if anything tells it from a Secret', () => {
  class V1ConfigMap {}
  const item = asItem(configMap({ level: 'info' }, FROM_SERVER));
  const shown = (live) => diffAll([configMap({ level: 'warn' })], live, 'owned').reports[0].changes[0].live;
  expect(shown([item])).toBe(MASKED);
  expect(shown([Object.assign(new V1ConfigMap(), item)])).toBe('info');
  expect(shown({ apiVersion: 'v1', kind: 'ConfigMapList', items: [item] })).toBe('info');
  expect(shown([{ ...item, data: { level: 'info', host: 'a.b' } }])).toBe('info');
});

it('an item from a real server gets its own kind, whatever the manifests are', () => {
  const builtIn = SEEDS.filter(({ crds, live }) => !crds.length && live);
  for (const { live } of builtIn) {
    const set = diffAll([deployment({ metadata: { name: 'other' } })], [asItem(live)], 'owned', {
      lastApplied: [live],
    });
    const { metadata: _metadata, type: _type, spec, ...content } = asItem(live);
    // Only an object without content may fit several kinds.
    if (set.errors.length) expect({ ...spec, ...content }).toEqual({});
    else expect(set.orphans.map(({ kind }) => kind)).toEqual([live.kind]);
  }
});

it('an item that was written by hand goes by its name among the kinds that it fits', () => {
  expect(diffAll([deployment(), configMap()], [asItem(deployment()), configMap()], 'strict').drifted).toBe(
    false,
  );
});
