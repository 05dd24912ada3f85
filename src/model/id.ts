import { NIL, v7, validate } from 'uuid';

/** Ids rise with time, so that lists sort by them and inserts land at the end of an index. */
export function newId(): string {
  return v7();
}

/** A client's id as the database spells it. Anything that is no id becomes one that is never found. */
export function toId(text: string): string {
  return validate(text) ? text.toLowerCase() : NIL;
}
