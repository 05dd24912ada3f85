import {
  type DocumentNode,
  type FragmentDefinitionNode,
  GraphQLError,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isListType,
  isObjectType,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
} from 'graphql';

export const LIMITS = {
  /** Room for a menu file of some 50,000 products. */
  bodyBytes: 4 * 1024 * 1024,
  queryCharacters: 100_000,
  queryTokens: 10_000,
  /** The standard introspection query goes 15 deep. */
  queryDepth: 20,
  queryFields: 1000,
  queryCost: 500_000,
  operationsPerSocket: 500,
  streamsPerDevice: 500,
  operationsInFlight: 5000,
};

/** What a list is taken to multiply the cost of its fields by. */
const LIST_WEIGHT = 10;
const PAGE_WEIGHT = 50;

interface Size {
  depth: number;
  fields: number;
  cost: number;
}

export function limitExceeded(what: string, limit: number): GraphQLError {
  return new GraphQLError(`Over the limit on ${what}, which is ${limit}.`, {
    extensions: { code: 'LIMIT_EXCEEDED', http: { status: 400 } },
  });
}

/**
 * Measures a document with its fragments spread out, in time that grows only with its length. This runs before
 * validation, parts of which are quadratic.
 */
export function checkSize(schema: GraphQLSchema, document: DocumentNode): void {
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const node of document.definitions)
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node);
  const measured = new Map<SelectionSetNode, Size>();

  function ofSet(set: SelectionSetNode | undefined, parent: GraphQLNamedType | null | undefined): Size {
    const size = { depth: 0, fields: 0, cost: 0 };
    const known = set && measured.get(set);
    if (!set || known) return known ?? size;
    // Stored first, so that a cycle of fragments ends here. Validation then refuses it.
    measured.set(set, size);
    for (const part of set.selections.map((selection) => ofSelection(selection, parent))) {
      size.depth = Math.max(size.depth, part.depth);
      size.fields += part.fields;
      size.cost += part.cost;
    }
    return size;
  }

  function ofSelection(node: SelectionNode, parent: GraphQLNamedType | null | undefined): Size {
    if (node.kind !== Kind.FIELD) {
      const fragment = node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node;
      const condition = fragment?.typeCondition?.name.value;
      return ofSet(fragment?.selectionSet, condition ? schema.getType(condition) : parent);
    }
    const name = node.name.value;
    const type = isObjectType(parent) && !parent.name.startsWith('__') ? parent.getFields()[name]?.type : undefined;
    const weight = name === 'nodes' ? PAGE_WEIGHT : isListType(getNullableType(type)) ? LIST_WEIGHT : 1;
    const inner = ofSet(node.selectionSet, getNamedType(type));
    return { depth: inner.depth + 1, fields: inner.fields + 1, cost: inner.cost * weight + 1 };
  }

  for (const node of document.definitions) {
    if (node.kind !== Kind.OPERATION_DEFINITION && node.kind !== Kind.FRAGMENT_DEFINITION) continue;
    const root =
      node.kind === Kind.OPERATION_DEFINITION
        ? schema.getRootType(node.operation)
        : schema.getType(node.typeCondition.name.value);
    const { depth, fields, cost } = ofSet(node.selectionSet, root);
    if (depth > LIMITS.queryDepth) throw limitExceeded('query depth', LIMITS.queryDepth);
    if (fields > LIMITS.queryFields) throw limitExceeded('fields in a query', LIMITS.queryFields);
    if (cost > LIMITS.queryCost) throw limitExceeded('query cost', LIMITS.queryCost);
  }
}
