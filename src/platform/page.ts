import { toId } from '../model/id.ts';
import { invalid } from '../model/refusal.ts';

export const PAGE_MAX = 200;
const PAGE_DEFAULT = 50;

export interface PageRequest {
  first?: number | null;
  after?: string | null;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** A place in a list: the last node's id, and what the list sorts by before the id, if anything. */
export interface Cursor {
  id: string;
  key: string;
}

function readCursor(text: string): Cursor {
  const plain = Buffer.from(text, 'base64url').toString();
  const id = plain.slice(0, 36);
  if (toId(id) !== id || plain.includes('\0')) {
    throw invalid(['after'], 'is not a cursor of this list.', 'không phải con trỏ của danh sách này.');
  }
  return { id, key: plain.slice(36) };
}

/** Reads one node more than was asked for, to learn whether there is a next page. */
export async function page<Node extends { id: string }>(
  { first, after }: PageRequest,
  read: (take: number, after: Cursor | undefined) => Promise<Node[]>,
  keyOf: (node: Node) => string = () => '',
): Promise<Page<Node>> {
  const size = first ?? PAGE_DEFAULT;
  if (size < 0 || size > PAGE_MAX) throw invalid(['first'], `must be 0 to ${PAGE_MAX}.`, `phải từ 0 đến ${PAGE_MAX}.`);
  const rows = await read(size + 1, after ? readCursor(after) : undefined);
  const nodes = rows.slice(0, size);
  const last = nodes.at(-1);
  const endCursor = last ? Buffer.from(last.id + keyOf(last)).toString('base64url') : null;
  return { nodes, pageInfo: { hasNextPage: rows.length > size, endCursor } };
}

/** Prisma's arguments for a page of a table that is listed newest first. */
export function newestFirst<const Where extends object>(
  where: Where,
  take: number,
  after: Cursor | undefined,
): { where: Where & { id?: { lt: string } }; take: number; orderBy: { id: 'desc' } } {
  return { where: { ...where, id: after && { lt: after.id } }, take, orderBy: { id: 'desc' } };
}
