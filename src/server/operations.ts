import {
  type DocumentNode,
  GraphQLError,
  getOperationAST,
  getVariableValues,
  type OperationDefinitionNode,
  parse,
  validate,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import { schema } from '../api/schema.ts';
import { badRequest } from './errors.ts';
import { checkSize, LIMITS, limitExceeded } from './limits.ts';

export interface Params {
  query?: string;
  operationName?: string | null;
  variables?: Record<string, unknown> | null;
}

interface Operation {
  document: DocumentNode;
  definition: OperationDefinitionNode;
  compiled: CompiledQuery;
}

/** An operation that is ready to run. */
export interface Prepared extends Operation {
  variables: Record<string, unknown>;
}

export type Rejected = { errors: readonly GraphQLError[] };

/** By query, then by operation name: a cache that ignored the name would run the wrong mutation. */
const operations = new LRUCache<string, Map<string | undefined, Operation>>({
  max: 1000,
  maxSize: 2_000_000,
  sizeCalculation: (_, query) => query.length + 1,
});

function rejected(errors: readonly GraphQLError[], code: string): Rejected {
  return { errors: errors.map((error) => badRequest(error, code)) };
}

function parseFailure(error: unknown): GraphQLError {
  // Nesting can overflow the parser's stack before its depth is ever measured.
  if (!(error instanceof GraphQLError)) return limitExceeded('query depth', LIMITS.queryDepth);
  return error.message.endsWith('Parsing aborted.') ? limitExceeded("a query's tokens", LIMITS.queryTokens) : error;
}

function compile(query: string, name: string | undefined): Operation | Rejected {
  let document: DocumentNode;
  try {
    if (query.length > LIMITS.queryCharacters) throw limitExceeded('query length', LIMITS.queryCharacters);
    document = parse(query, { maxTokens: LIMITS.queryTokens });
    checkSize(schema, document);
  } catch (error) {
    return rejected([parseFailure(error)], 'GRAPHQL_PARSE_FAILED');
  }
  const errors = validate(schema, document);
  if (errors.length > 0) return rejected(errors, 'GRAPHQL_VALIDATION_FAILED');
  const definition = getOperationAST(document, name);
  if (!definition)
    return rejected([new GraphQLError("operationName must name one of the document's operations.")], 'BAD_REQUEST');
  const compiled = compileQuery(schema, document, name);
  return isCompiledQuery(compiled)
    ? { document, definition, compiled }
    : rejected(compiled.errors ?? [], 'BAD_REQUEST');
}

export function prepare({ query = '', operationName, variables }: Params): Prepared | Rejected {
  const name = operationName || undefined;
  const known = operations.get(query);
  const operation = known?.get(name) ?? compile(query, name);
  if ('errors' in operation) return operation;
  if (known) known.set(name, operation);
  else operations.set(query, new Map([[name, operation]]));

  const { errors, coerced } = getVariableValues(
    schema,
    operation.definition.variableDefinitions ?? [],
    variables ?? {},
    { maxErrors: 20 },
  );
  return errors ? rejected(errors, 'BAD_USER_INPUT') : { ...operation, variables: coerced };
}
