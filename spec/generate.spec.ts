import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { bundledFields } from '../src/schema/bundled.js';
import { bundledData, readApi } from '../tools/generate/schemas.js';
import { readReleases } from '../tools/generate/sources.js';
import { print } from '../tools/generate/table.js';
import { validationData } from '../tools/generate/validation.js';

const META = `package v1

const Plain = "plain"

type TypeMeta struct {
	Kind string 'json:"kind,omitempty"'
}
`;

const HEAD = `import (
	base "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const GroupName = "toys.example.com"
`;

const stable = (minor) => `${HEAD}
// +genclient

// Factory has its markers in the block above.
type Factory struct {
	base.TypeMeta 'json:",inline"'
	// +listType=map
	// +listMapKey=id
	// +listMapKey=finish
	Parts []Part 'json:"parts"'
	// +patchStrategy=merge,retainKeys
	// +patchMergeKey=id
	Spares []Part 'json:"spares,omitempty"'
	// +patchStrategy=merge
	Tags Words 'json:"tags,omitempty"'
	// +listType=atomic
	// +patchStrategy=merge
	Steps Words 'json:"steps,omitempty"'
	// +mapType=atomic
	Stock map[string]resource.Quantity 'json:"stock,omitempty"'
	// +optional
	Status ${minor === 2 ? '*' : ''}Part 'json:"status,omitempty,omitzero"'
	${minor === 3 ? '' : `Logo []byte 'json:"logo,omitempty"'`}
	Hidden string 'json:"-"'
	cache  func() error
}

/*
type Words struct {
}
*/
type Words []string

// +structType=atomic
type Part struct {
	ID int32 'json:"id"'
	// +default=ref(Gloss)
	Finish Finish 'json:"finish,omitempty"'
	Note   string 'json:"note"' // Not a key.
}

// +enum
type Finish string

const (
	Gloss Finish = "gloss"
	Plain        = Finish(base.Plain)
	${minor === 1 ? '' : 'Matt Finish = "very matt"'}
)

type FactoryList struct {
	Items []Factory 'json:"items"'
}
`;

const prerelease = (marker) => `${HEAD}
// +genclient
// +genclient:nonNamespaced
// +k8s:prerelease-lifecycle-gen:${marker}
type Factory struct{}
`;

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'kube-drift-go-'));
afterAll(() => fs.rmSync(dir, { recursive: true }));

for (const minor of [1, 2, 3]) {
  const packages = {
    'apimachinery/pkg/apis/meta/v1': META,
    'api/toys/v1': stable(minor),
    'api/toys/v1alpha1': prerelease('introduced=1.1'),
    'api/toys/v1beta1': prerelease('removed=1.1'),
    'api/toys/v1beta2': prerelease('removed=1.3'),
  };
  for (const [folder, text] of Object.entries(packages)) {
    fs.mkdirSync(path.join(dir, `1.${minor}`, folder), { recursive: true });
    fs.writeFileSync(path.join(dir, `1.${minor}`, folder, 'types.go'), text.replaceAll("'", '`'));
  }
}

describe('the generator', () => {
  const apis = readReleases(dir).map(readApi);
  const data = bundledData(apis);

  it('lists the GA kinds, and the beta kinds while they are served', () => {
    expect(data.releases).toEqual([1, 2, 3]);
    expect(data.kinds).toEqual({
      'toys.example.com/v1': { Factory: 'toys/v1.Factory factories namespaced status' },
      'toys.example.com/v1beta2': { Factory: 'toys/v1beta2.Factory factories until=2' },
    });
  });

  it('describes each field, with a variant wherever releases differ', () => {
    const part = 'toys/v1.Part';
    const types = Object.keys(data.types).map((type) => [
      type,
      Object.fromEntries(bundledFields(data, type)),
    ]);
    expect(Object.fromEntries(types)).toEqual({
      'toys/v1.Factory': {
        kind: 'string',
        logo: 'bytes until=2',
        parts: `[]${part} always atomic-items keys=id,finish`,
        spares: `[]${part} atomic-items keys=id patch=merge,retainKeys patch-key=id`,
        status: `${part} omitzero atomic until=1 | ${part} pointer omitzero atomic since=2 until=2 | ${part} omitzero atomic since=3`,
        steps: '[]string patch=merge',
        stock: '{}Quantity atomic',
        tags: '[]string set patch=merge',
      },
      [part]: { finish: 'string default="gloss"', id: 'int32 always default=0', note: 'string always' },
      'toys/v1beta2.Factory': {},
    });
  });

  it('collects what validation needs', () => {
    const successor = 'toys.example.com/v1 Factory';
    expect(validationData(apis)).toEqual({
      removed: {
        'toys.example.com/v1beta1': { Factory: `1 ${successor}` },
        'toys.example.com/v1beta2': { Factory: `3 ${successor}` },
      },
      required: { 'toys/v1.Factory': 'parts', 'toys/v1.Part': 'id note' },
      enums: { 'toys/v1.Part.finish': 'gloss|plain|very matt@2' },
    });
  });

  it('prints JSON with one type a line', () => {
    const text = print(data, { kinds: 2, types: 1 });
    expect(JSON.parse(text)).toEqual(data);
    expect(text).toContain(`\n  "toys/v1.Part": ${JSON.stringify(data.types['toys/v1.Part'])},\n`);
  });
});
