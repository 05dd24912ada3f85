// Writes schema.graphql as a type, from which gql.tada infers every document's variables and result.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buildSchema, introspectionFromSchema } from 'graphql';

const schema = buildSchema(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'));
const introspection = JSON.stringify(introspectionFromSchema(schema, { descriptions: false }));
const folder = new URL('../generated/', import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL('introspection.d.ts', folder), `export type Introspection = ${introspection};\n`);
