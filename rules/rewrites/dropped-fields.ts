import { clause, builtInRule, dig, withMember } from '../../src/rule-api/index.js';
import { kind } from '../shared/targets.js';

export const droppedFields = builtInRule({
  id: 'dropped-fields',
  description:
    "The server drops all but the name of a ServiceAccount's secrets, an EndpointSlice's deprecatedTopology and a Node's configSource.",
  source:
    'pkg/registry/core/serviceaccount/strategy.go, pkg/registry/discovery/endpointslice/strategy.go and pkg/registry/core/node/strategy.go',
  clauses: [
    clause({
      on: kind('ServiceAccount', '.secrets[*]'),
      rewrite: (secret) =>
        Object.keys(secret).every((key) => key === 'name') ? secret : withMember({}, ['name'], secret.name),
    }),
    clause({
      on: kind('discovery.k8s.io/EndpointSlice', '.endpoints[*]'),
      rewrite: (endpoint) => withMember(endpoint, ['deprecatedTopology'], undefined),
    }),
    clause({
      on: kind('Node', '.spec'),
      // A Node that already has a `configSource`, from an older release, keeps it.
      rewrite: (spec, { live }) =>
        dig(live, 'spec', 'configSource') ? spec : withMember(spec, ['configSource'], undefined),
    }),
  ],
});
