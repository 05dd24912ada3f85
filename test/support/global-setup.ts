import { openPostgres } from './postgres.ts';

export default async function setup(project) {
  const postgres = await openPostgres();
  project.provide('postgresUrl', postgres.url);
  return postgres.close;
}
